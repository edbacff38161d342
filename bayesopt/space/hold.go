package space

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// Holding returns the encoding of the part of the space in which some parameters have given values, and are active.
// Its coordinates are those of the whole space, so a model learns from all the trials.
func (e *Encoding) Holding(fixed Point) (*Encoding, error) {
	if err := e.checkNames(fixed); err != nil {
		return nil, err
	}
	part := &Encoding{index: e.index, rules: slices.Clip(e.rules), otherForms: e.otherForms, held: Point{}}
	part.whole = e.Whole()
	for _, whole := range e.Axes {
		a := *whole
		part.Axes = append(part.Axes, &a)
		if fixed[a.Name] == nil {
			continue
		}
		if err := a.hold(fixed[a.Name]); err != nil {
			return nil, fmt.Errorf("parameter %s: %w", a.Name, err)
		}
		part.held[a.Name] = a.held
		if a.When != nil && !a.Context { // a context is given whether or not it comes to matter
			part.rules = append(part.rules, isActive(a.Name))
		}
	}
	part.orderConditions()
	part.system = sync.OnceValue(part.newSystem)
	part.baseline = part.heldBaseline()
	return part, nil
}

// Whole returns the encoding of the space that this one is a part of, or else this one.
func (e *Encoding) Whole() *Encoding { return cmp.Or(e.whole, e) }

// Held gives the values that Holding was given, with their types. They must not be changed.
func (e *Encoding) Held() Point { return e.held }

func (a *Axis) hold(given any) error {
	value, err := a.accept(a.plain(given))
	if err != nil {
		return err
	}
	if !a.Contains(value) {
		return fmt.Errorf("%s is outside its range (%v)", a.Format(value), a.declared)
	}
	a.held = value
	return nil
}

func isActive(name string) Rule {
	return Rule{Text: "that " + name + " is active", Holds: func(p Point) bool { return p[name] != nil }}
}

// A heldGrid has one level, at its coordinate.
type heldGrid float64

// Level implements Grid.
func (heldGrid) Level(float64) int { return 0 }

// At implements Grid.
func (g heldGrid) At(int) float64 { return float64(g) }

// Activating returns the encoding of the part of the space in which some parameters are active.
func (e *Encoding) Activating(names []string) (*Encoding, error) {
	part, err := e.Holding(e.held)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := e.checkNames(Point{name: nil}); err != nil {
			return nil, err
		}
		if a := part.axis(name); a.When != nil && !a.Context {
			part.rules = append(part.rules, isActive(name))
		}
	}
	part.baseline = part.heldBaseline()
	return part, nil
}
