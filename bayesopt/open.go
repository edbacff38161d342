package bayesopt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/kernels"
)

// Open starts a study, or resumes the stored one of the same name. Bounds and choices may differ
// from the stored ones, and a parameter with a default may be new; other changes are a [ConflictError].
//
// A nil space takes the stored study as it is, and writes nothing.
func Open(ctx context.Context, space Space, options Options) (*Study, error) {
	return open(ctx, space, options, nil)
}

// An adjustment has the last word on a definition.
type adjustment func(*Definition) error

// open is Open with an adjustment, or nil.
func open(ctx context.Context, space Space, options Options, adjust adjustment) (*Study, error) {
	options = options.withDefaults()
	if err := options.validate(); err != nil {
		return nil, err
	}
	s := &Study{
		options:  options,
		replica:  newReplica(options.Store, options.Name),
		holder:   newLeaseholder(options.Lease),
		pruner:   options.pruner(),
		notifier: newNotifier(options),
	}
	if err := s.Refresh(ctx); err != nil {
		return nil, err
	}
	var definition Definition
	var err error
	if space == nil {
		definition, err = loadDefinition(s.replica, options.Name)
	} else {
		definition, err = s.storeDefinition(ctx, space, adjust)
	}
	if err != nil {
		return nil, err
	}
	if definition.HasMatch() && options.EarlyStopping != nil { // one that was loaded
		return nil, ErrStoppingMatch
	}
	s.schema = newSchema(definition)
	s.replica.ledger.adopt(s.schema) // no other goroutine has the study yet
	s.reserver = newReserver(s)
	return s, nil
}

// loadDefinition gives the stored definition what JSON has lost: the types of its values, and its rules' functions.
func loadDefinition(r *replica, name string) (Definition, error) {
	stored := read(r, func(l *ledger) *Definition { return l.stored })
	if stored == nil {
		return Definition{}, fmt.Errorf("%w: %q", ErrNoStudy, name)
	}
	d := stored.Clone()
	for i, spec := range d.Params {
		d.Params[i] = spec.Retyped()
	}
	d.ParseRules()
	return d, nil
}

// storeDefinition makes a space and the options the study's definition, and returns that.
func (s *Study) storeDefinition(ctx context.Context, space Space, adjust adjustment) (Definition, error) {
	var d Definition
	err := s.replica.update(ctx, func(l *ledger) (Edit, error) {
		var err error
		d, err = define(space, s.options, l.stored)
		if err != nil {
			return Edit{}, err
		}
		if adjust != nil {
			if err := adjust(&d); err != nil {
				return Edit{}, err
			}
		}
		if err := d.Validate(); err != nil {
			return Edit{}, err
		}
		if err := d.Encoding().CheckDefaults(); err != nil {
			return Edit{}, err
		}
		d.Start, err = checkedStart(ctx, d, s.options.Start)
		if err != nil {
			return Edit{}, err
		}
		if s.options.From != nil {
			d.Sources, err = keptSources(d, s.options.From, d.Sources)
			if err != nil {
				return Edit{}, err
			}
		}
		if err := checkKernel(s.options.Kernel, len(d.Params)); err != nil {
			return Edit{}, err
		}
		return redefine(l, d, s.options, s.holder)
	})
	return d, err
}

// define joins the options with what the stored definition, if there is one, says of those that are left out.
func define(space Space, o Options, stored *Definition) (Definition, error) {
	if stored == nil {
		stored = &Definition{Objectives: []Objective{{Name: "value"}}, Seed: 1 + rand.Uint64N(math.MaxInt32)}
	}
	d := Definition{
		Rules:       o.Rules,
		Objectives:  o.Objectives,
		Constraints: o.Constraints,
		Formulas:    o.Formulas,
		Sources:     stored.Sources,
		Cost:        o.Cost,
		Workloads:   o.Workloads,
		Seed:        cmp.Or(o.Seed, stored.Seed),
		Setup:       cmp.Or(o.Setup, stored.Setup),
		Metadata:    merged(stored.Metadata, o.Metadata),
	}
	for i, param := range space {
		if param == nil {
			return Definition{}, fmt.Errorf("parameter %d of the space is nil", i)
		}
		d.Params = append(d.Params, param.Spec())
	}
	if len(o.Objectives) == 0 {
		d.Objectives = stored.Objectives
		if o.Constraints == nil {
			d.Constraints = stored.Constraints
		}
		d.Cost = cmp.Or(o.Cost, stored.Cost)
		if o.Workloads == nil {
			d.Workloads = stored.Workloads
		}
		if o.Formulas == nil {
			d.Formulas = stored.Formulas
		}
	}
	if d.Setup == stored.Setup {
		d.Program = stored.Program
	}
	if len(d.Workloads) > 0 && o.pruner() != nil {
		return Definition{}, ErrStoppingWorkloads
	}
	if d.HasMatch() && o.EarlyStopping != nil {
		return Definition{}, ErrStoppingMatch
	}
	d = d.Clone() // what follows must not write to the caller's slices
	d.ParseRules()
	return d, nil
}

// checkKernel refuses a kernel that was made for another number of inputs.
func checkKernel(kernel kernels.Kernel, inputs int) error {
	if kernel == nil {
		return nil
	}
	unit := kernels.Scale{Spreads: slices.Repeat([]float64{1}, inputs), Variance: 1}
	if _, err := kernel.Adapt(unit); err != nil {
		return fmt.Errorf("the kernel %w", err)
	}
	return nil
}
