package space

import (
	"fmt"
	"maps"
	"slices"
)

// Baseline is the setting of the defaults, or nil if there is none. It must not be changed.
func (e *Encoding) Baseline() Point { return e.baseline }

// defaults is the baseline, or nil unless every active parameter has a default and the rules allow them.
// A parameter with only one value needs no default, and a context parameter needs to be held instead.
func (e *Encoding) defaults() Point {
	given := Point{}
	anyDefault := false
	for _, a := range e.Axes {
		switch {
		case a.Context:
			given[a.Name] = a.held
		case a.Default != nil:
			given[a.Name] = a.Default
			anyDefault = true
		case a.levels == 1:
			given[a.Name] = a.Decode(centre)
		}
	}
	if !anyDefault || e.CheckContext(given) != nil {
		return nil
	}
	p, err := e.Accept(given)
	if err != nil {
		return nil
	}
	if allowed, _ := e.allows(p); !allowed {
		return nil
	}
	return p
}

// heldBaseline is the defaults in the context that is held, or nil if those lack another value that is held.
func (e *Encoding) heldBaseline() Point {
	baseline := e.defaults()
	for _, a := range e.Axes {
		if a.held != nil && !a.Context && baseline[a.Name] != a.held {
			return nil
		}
	}
	return baseline
}

// CheckDefaults reports an equality that the defaults break, where each of its parameters has one.
func (e *Encoding) CheckDefaults() error {
	defaults := Point{}
	for _, a := range e.Axes {
		if a.Default != nil {
			defaults[a.Name] = a.Canonical(a.plain(a.Default))
		}
	}
	_ = e.dropInactive(defaults) // the search reports a condition that fails
	r, equality, isBroken := e.brokenEquality(defaults)
	if !isBroken {
		return nil
	}
	names := slices.Sorted(maps.Keys(equality.Weights))
	const broken = "the defaults (%s) break the rule %s: make them keep it exactly, or leave them out"
	return fmt.Errorf(broken, defaults.describe(names), r.Text)
}
