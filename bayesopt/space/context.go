package space

// This file is about the parameters whose values are given with each trial, and never chosen.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoContext reports that a context parameter has not been given its value.
var ErrNoContext = errors.New("a value is needed")

// Context names the context parameters.
func (e *Encoding) Context() []string {
	var names []string
	for _, a := range e.Axes {
		if a.Context {
			names = append(names, a.Name)
		}
	}
	return names
}

// ContextOf picks the values of the context parameters, with the types that trials have.
func (e *Encoding) ContextOf(p Point) Point {
	values := Point{}
	for _, name := range e.Context() {
		values[name] = p[name]
	}
	return e.Canonical(values)
}

// IsInContext reports whether a setting agrees with some values in each context parameter that both have.
func (e *Encoding) IsInContext(p, given Point) bool {
	return !slices.ContainsFunc(e.Axes, func(a *Axis) bool {
		return a.Context && p[a.Name] != nil && given[a.Name] != nil && p[a.Name] != given[a.Name]
	})
}

// CheckContext names, in an ErrNoContext, the context parameters that some values leave to be chosen.
func (e *Encoding) CheckContext(given Point) error {
	context := e.ContextOf(given)
	_ = e.dropInactive(context) // the search reports a condition that fails
	var missing []string
	for _, a := range e.Axes {
		if a.Context && given[a.Name] == nil && (a.Lacks(context) || !e.isDecidedByContext(a)) {
			missing = append(missing, a.Name)
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("%w for the context parameter %s", ErrNoContext, missing[0])
	default:
		return fmt.Errorf("%w for each of the context parameters %s", ErrNoContext, strings.Join(missing, ", "))
	}
}

// isDecidedByContext reports whether no choice can make a parameter active or inactive.
func (e *Encoding) isDecidedByContext(a *Axis) bool {
	if a.When == nil {
		return true
	}
	names, known := a.When.Reads()
	return known && !slices.ContainsFunc(names, func(name string) bool {
		read := e.axis(name)
		return !read.Context || !e.isDecidedByContext(read)
	})
}
