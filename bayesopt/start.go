package bayesopt

// This file runs the settings of Options.Start before any that the sampler would choose.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// CheckStart tells why no setting of a definition's space has some values. The error is an ErrBadSetting.
func CheckStart(ctx context.Context, d Definition, values Point) error {
	p := plan{seen: &Snapshot{Definition: d, Encoding: d.Encoding()}}
	err := p.hold(values)
	if err == nil && p.point == nil {
		finder := space.Finder{
			Region: p.seen.Encoding.Region(),
			Random: rand.New(rand.NewPCG(1, 1)), // so that the verdict is always the same
			Tried:  func([]float64) bool { return false },
		}
		const wholeSpace = 1
		_, err = finder.Untried(ctx, 1, wholeSpace)
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w: %w", ErrBadSetting, err)
	}
	return ctx.Err()
}

// checkedStart gives the settings to run first as a definition stores them.
func checkedStart(ctx context.Context, d Definition, given []Point) ([]Point, error) {
	var start []Point
	encoding := d.Encoding()
	for i, values := range given {
		if err := CheckStart(ctx, d, values); err != nil {
			return nil, fmt.Errorf("setting %d of Start: %w", i+1, err)
		}
		start = append(start, encoding.Canonical(values))
	}
	return start, nil
}

// A starter is one of the settings to run first.
type starter struct {
	values Point
	// key marks its trial. It does not depend on the place in the list, so entries may be added anywhere.
	key string
}

func startersOf(d Definition) []starter {
	var starters []starter
	copies := map[string]int{}
	for _, values := range d.Start {
		text, _ := json.Marshal(values) // they have been checked, so they encode
		copies[string(text)]++
		starters = append(starters, starter{values: values, key: fmt.Sprintf("%s#%d", text, copies[string(text)])})
	}
	return starters
}

// planStart narrows a plan to the first setting to run first that is still to come, if there is one.
// One that names a context waits until that is given.
func (r *reserver) planStart(l *ledger, p plan) plan {
	encoding := r.schema.encoding
	given := encoding.ContextOf(p.fixed)
	for _, next := range r.starters {
		if !encoding.IsInContext(encoding.Canonical(next.values), given) {
			continue
		}
		narrowed := p
		narrowed.start = next.key
		// A stored one may have rules that have no functions here.
		canRun := !l.started[next.key] && narrowed.hold(merged(next.values, given)) == nil
		if canRun && (narrowed.point == nil || !l.hasTried(encoding.Encode(narrowed.point))) {
			return narrowed
		}
		r.dropStarter(next.key)
	}
	return p
}

// dropStarter leaves the list as it was, since copies of the reserver share it.
func (r *reserver) dropStarter(key string) {
	i := slices.IndexFunc(r.starters, func(s starter) bool { return s.key == key })
	if i == 0 {
		r.starters = r.starters[1:]
	} else {
		r.starters = slices.Concat(r.starters[:i], r.starters[i+1:])
	}
}

// skipsStart reports whether a plan's setting to run first has no untried completion, and then passes over it.
func (r *reserver) skipsStart(p plan, err error) bool {
	isUsedUp := p.start != "" && (errors.Is(err, ErrExhausted) || errors.Is(err, ErrNoSetting))
	if isUsedUp {
		r.dropStarter(p.start)
	}
	return isUsedUp
}
