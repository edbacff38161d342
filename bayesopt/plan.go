package bayesopt

// This file decides how to fill a call for a trial, before any sampler is asked.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// An order is a call for a trial.
type order struct {
	origin Origin
	// basis, unless it is nil, is the stored definition whose space and goals must still hold.
	basis *Definition
	// fixed holds the parameters that the sampler is not to choose.
	fixed Point
	// shared names the parameters whose values the rest of a batch will take from this trial.
	shared []string
	// place counts the trials of the batch that came before.
	place int
	// fresh refuses a setting that has been tried, even if the fixed values are all of it.
	fresh bool
	// attempt counts the times that another worker was quicker.
	attempt int
}

// admits reports whether a setting fills an order.
func (o order) admits(encoding *space.Encoding, p Point) bool {
	fixed := encoding.Canonical(o.fixed)
	for _, name := range encoding.Context() {
		if p[name] == nil { // it is given, but does not matter here
			delete(fixed, name)
		}
	}
	return p.Has(fixed) && !slices.ContainsFunc(o.shared, func(name string) bool { return p[name] == nil })
}

// A plan is how to fill an order, by the ledger as it was.
type plan struct {
	order
	seen   *Snapshot
	number int    // that the trial will have, if no other comes first
	retake bool   // the trial is an abandoned one, which comes before any new one
	point  Point  // nil until the sampler has chosen, where it has to
	start  string // the key of the setting to run first that it is for, if any
}

// plan finds the setting that needs no sampler, if there is one: an abandoned trial's, the untried baseline,
// or one to run first.
func (r *reserver) plan(o order) (plan, error) {
	l := r.replica.lock()
	defer r.replica.unlock()
	p := plan{order: o, number: l.nextNumber()}
	given := r.schema.encoding.ContextOf(o.fixed)
	isFree := len(o.fixed) == len(given) && len(o.shared) == 0 // all that can be chosen is left open
	var abandoned *Trial
	if o.origin == FromOptimize && isFree {
		abandoned = r.holder.firstAbandoned(l, given)
	}
	if abandoned != nil {
		p.retake = true
		p.number = abandoned.Number
		if r.canRunAgain(abandoned.Point) {
			p.point = abandoned.Point
		}
	} else if r.exceedsBudget(l, o) {
		return plan{}, errBudgetSpent
	}
	p.seen = l.snapshot()
	if len(o.fixed) > 0 || len(o.shared) > 0 {
		if err := p.hold(o.fixed); err != nil {
			return plan{}, fmt.Errorf("%w: %w", ErrBadSetting, err)
		}
	}
	if o.fresh && p.point != nil && l.hasTried(r.schema.encoding.Encode(p.point)) {
		return plan{}, ErrExhausted
	}
	baseline := p.seen.Encoding.Baseline()
	if p.point == nil && baseline != nil && !l.hasTriedChoices(baseline) {
		p.point = baseline
	}
	if p.point == nil && !p.retake && isFree {
		p = r.planStart(l, p)
	}
	return p, nil
}

// hold narrows the plan to the settings that have some values, and in which the shared parameters are active.
func (p *plan) hold(fixed Point) error {
	encoding, err := p.seen.Encoding.Holding(fixed)
	if err == nil && len(p.shared) > 0 {
		encoding, err = encoding.Activating(p.shared)
	}
	if err != nil {
		return err
	}
	narrowed := *p.seen
	narrowed.Encoding = encoding
	p.seen = &narrowed
	if whole, err := encoding.Accept(fixed); err == nil { // nothing is left to choose
		p.point, err = admit(p.seen, whole)
		return err
	}
	return nil
}

// noSettingWithGiven blames the given values for an ErrNoSetting, unless a trial shows that they fit.
func (p plan) noSettingWithGiven(err error) error {
	encoding := p.seen.Encoding
	for _, t := range p.seen.Trials {
		if t.Point.Has(encoding.Held()) && len(encoding.Objections(t.Point)) == 0 {
			const taken = "%w with the given values, which trial %d has already: to repeat it, give all of its values"
			return fmt.Errorf(taken, ErrNoSetting, t.Number)
		}
	}
	return fmt.Errorf("%w: with them, %w", ErrBadSetting, err)
}

func (r *reserver) exceedsBudget(l *ledger, o order) bool {
	return o.origin == FromOptimize && l.spent >= r.budget
}

// canRunAgain reports whether a trial's old setting still fits the space.
func (r *reserver) canRunAgain(p Point) bool {
	encoding := r.schema.encoding
	accepted, err := encoding.Accept(p)
	if err != nil || len(accepted) != len(p) {
		return false
	}
	return len(encoding.Objections(p)) == 0 || maps.Equal(p, encoding.Baseline())
}
