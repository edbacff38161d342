package space

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A Space lists the parameters to tune.
type Space []Param

// A Param is one parameter of a Space: a [Typed], or a [Spec] made at run time.
type Param interface{ Spec() Spec }

// Value is the types that a parameter can have. They include named ones, such as `type Act string` and time.Duration.
type Value interface {
	~float64 | ~int | ~int64 | ~string | ~bool
}

// Typed is a parameter whose values have the type T. Its methods return changed copies.
type Typed[T Value] struct{ spec Spec }

// Float is a number from low to high. Both ends are included, here and in the other ranges.
func Float(name string, low, high float64) Typed[float64] {
	return Typed[float64]{spec: Spec{Name: name, Kind: FloatKind, Min: low, Max: high}}
}

// LogFloat is a positive number whose ratios matter, not its differences.
func LogFloat(name string, low, high float64) Typed[float64] {
	return Typed[float64]{spec: Spec{Name: name, Kind: FloatKind, Min: low, Max: high, Log: true}}
}

// Int is a whole number.
func Int(name string, low, high int) Typed[int] { return IntOf(name, low, high) }

// LogInt is a whole number, of at least 1, whose ratios matter.
func LogInt(name string, low, high int) Typed[int] { return LogIntOf(name, low, high) }

// Size is a number of bytes. It is searched in whole numbers of a unit such as "MB", "MiB" or "m", and written
// with it. 1GB is 1024MB.
func Size(name string, low, high int64, unit string) Typed[int64] {
	p := IntOf(name, low, high)
	p.spec.Unit, p.spec.Measure = unit, Bytes
	return p
}

// LogSize is a Size whose ratios matter.
func LogSize(name string, low, high int64, unit string) Typed[int64] {
	p := Size(name, low, high, unit)
	p.spec.Log = true
	return p
}

// Duration is searched in whole numbers of a unit such as "ms" or "min", and written with it.
// Points and rules have it in seconds.
func Duration(name string, low, high time.Duration, unit string) Typed[time.Duration] {
	spec := Spec{Name: name, Kind: IntKind, Unit: unit, Measure: Seconds}
	spec.Min, spec.Max = asFloat(spec.plain(low)), asFloat(spec.plain(high))
	return Typed[time.Duration]{spec: spec}
}

// LogDuration is a Duration whose ratios matter.
func LogDuration(name string, low, high time.Duration, unit string) Typed[time.Duration] {
	p := Duration(name, low, high, unit)
	p.spec.Log = true
	return p
}

// Bool is true or false.
func Bool(name string) Typed[bool] { return Typed[bool]{spec: Spec{Name: name, Kind: BoolKind}} }

// Choice is one of the given values. Numbers are ordered by size, and other values are unordered.
// Numbers that only name things, like the constants of an enumeration, need Ordered(false).
func Choice[T Value](name string, values ...T) Typed[T] {
	spec := Spec{Name: name, Kind: ChoiceKind}
	for _, v := range values {
		spec.Values = append(spec.Values, plain(v))
	}
	spec.Ordered = spec.Numeric()
	return Typed[T]{spec: spec}
}

// Step keeps a range to its low end plus multiples of step.
func (p Typed[T]) Step(step T) Typed[T] {
	size, isNumber := Number(p.spec.plain(step))
	if !isNumber {
		panic(fmt.Sprintf("bayesopt: %s is no number, so it has no step", p.spec.Name))
	}
	p.spec.Step = size
	return p
}

// Factor keeps a range to its low end times the powers of factor, as in 16, 32, 64. That of an int must be whole.
func (p Typed[T]) Factor(factor float64) Typed[T] {
	p.spec.Factor = factor
	p.spec.Log = true
	return p
}

// Ordered tells whether neighbours among a choice's values behave alike. Text is ordered as listed.
func (p Typed[T]) Ordered(ordered bool) Typed[T] {
	p.spec.Ordered = ordered
	return p
}

// Default is the value in use today. If the parameters have defaults, that setting is tried first, as
// the baseline. When a parameter joins a stored study, earlier trials are taken to have had its default.
func (p Typed[T]) Default(value T) Typed[T] {
	p.spec.Default = p.spec.plain(value)
	return p
}

// Context makes the parameter one that is given with each trial, and never chosen, as the day's humidity is.
func (p Typed[T]) Context() Typed[T] {
	p.spec.Context = true
	return p
}

// When makes the parameter active only where the condition holds. A condition that
// reads an inactive parameter with Of does not hold.
func (p Typed[T]) When(condition func(Point) bool) Typed[T] {
	p.spec.When = &Rule{Holds: condition}
	return p
}

// Is returns the condition that the parameter has one of the values.
func (p Typed[T]) Is(values ...T) func(Point) bool {
	return func(point Point) bool { return slices.Contains(values, p.Of(point)) }
}

// Of returns the parameter's value in a point. It panics if the parameter is inactive there.
func (p Typed[T]) Of(point Point) T {
	if point == nil {
		panic("bayesopt: the point is nil: check the error that came with it")
	}
	value, active := p.Lookup(point)
	if !active {
		panic(inactiveError(p.spec.Name))
	}
	return value
}

// Lookup returns the parameter's value in a point, and whether it is active there.
func (p Typed[T]) Lookup(point Point) (T, bool) {
	held := point[p.spec.Name]
	if held == nil {
		var zero T
		return zero, false
	}
	if value, isT := held.(T); isT && !p.spec.Lists {
		return value, true
	}
	canonical := p.spec.Canonical(held)
	if seconds, isFloat := canonical.(float64); isFloat && p.spec.Measure == Seconds {
		canonical = time.Duration(math.Round(p.spec.finestUnit().count(seconds)))
	}
	if value, isT := canonical.(T); isT {
		return value, true
	}
	return fromPlain[T](canonical)
}

// Spec implements Param.
func (p Typed[T]) Spec() Spec { return p.spec }

// An inactiveError is what Of panics with. Within a rule it is recovered, and decides the rule.
type inactiveError string

func (name inactiveError) Error() string {
	return fmt.Sprintf("bayesopt: the parameter %s is not active in this point: use Lookup", string(name))
}
