package space

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Accept checks a setting that was really used, and returns it with plain values and without its inactive
// parameters. Its numbers may lie outside the ranges, and it may break the rules.
func (e *Encoding) Accept(given Point) (Point, error) {
	p := Point{}
	for _, a := range e.Axes {
		if given[a.Name] == nil {
			continue
		}
		value, err := a.accept(a.plain(given[a.Name]))
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", a.Name, err)
		}
		p[a.Name] = value
	}
	if err := e.checkNames(given); err != nil {
		return nil, err
	}
	if err := e.dropInactive(p); err != nil {
		return nil, err
	}
	for _, a := range e.Axes {
		if a.Lacks(p) {
			return nil, fmt.Errorf("parameter %s: a value is needed", a.Name)
		}
	}
	return p, nil
}

// checkNames refuses a name that no parameter has.
func (e *Encoding) checkNames(p Point) error {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if _, known := e.index[name]; !known {
			return fmt.Errorf("there is no parameter %q: the study has %s", name, e.listNames())
		}
	}
	return nil
}

func (e *Encoding) listNames() string {
	names := make([]string, len(e.Axes))
	for k, a := range e.Axes {
		names[k] = a.Name
	}
	return strings.Join(names, ", ")
}

// Typed gives a stored setting's numbers their Go types, and the default to a parameter that it lacks, as
// when it comes from a worker that was started before the parameter was added. It leaves the given one as it is.
func (e *Encoding) Typed(p Point) Point {
	copied := false
	for _, a := range e.Axes {
		value := p[a.Name]
		if a.Default != nil && a.Lacks(p) {
			value = a.Default
		}
		value = a.Canonical(value)
		if value == p[a.Name] {
			continue
		}
		if !copied {
			p = p.clone()
			copied = true
		}
		p[a.Name] = value
	}
	return p
}

// Canonical gives some of a setting's values the types that trials have.
func (e *Encoding) Canonical(part Point) Point {
	typed := make(Point, len(part))
	for _, a := range e.Axes {
		if value := part[a.Name]; value != nil {
			typed[a.Name] = a.Canonical(plain(value))
		}
	}
	return typed
}
