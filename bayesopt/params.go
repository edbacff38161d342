package bayesopt

import (
	"time"

	"github.com/tune/tune/bayesopt/space"
)

// The types of a space. Package space documents their fields and methods.
type (
	// A Space lists the parameters to tune.
	Space = space.Space
	// A Param is one parameter of a Space: a [Typed], or a [Spec] made at run time.
	Param = space.Param
	// A Point is a setting. It maps the name of each active parameter to its value.
	Point = space.Point
	// Value is the types that a parameter can have.
	Value = space.Value
	// Typed is a parameter whose values have the type T.
	Typed[T Value] = space.Typed[T]
	// A ListChoice is a parameter whose values are lists of E.
	ListChoice[E any] = space.ListChoice[E]
	// A Spec describes a parameter as data.
	Spec = space.Spec
	// A Kind is the type of a parameter.
	Kind = space.Kind
	// A Rule is a condition on a setting.
	Rule = space.Rule
)

// The kinds of parameter.
const (
	FloatKind  = space.FloatKind
	IntKind    = space.IntKind
	ChoiceKind = space.ChoiceKind
	BoolKind   = space.BoolKind
)

// The limits of a space, far above what a search can make use of.
const (
	MaxParams  = space.MaxParams
	MaxChoices = space.MaxChoices
)

// Float is a number from low to high. Both ends are included, here and in the other ranges.
func Float(name string, low, high float64) Typed[float64] { return space.Float(name, low, high) }

// LogFloat is a positive number whose ratios matter, not its differences.
func LogFloat(name string, low, high float64) Typed[float64] { return space.LogFloat(name, low, high) }

// Int is a whole number.
func Int(name string, low, high int) Typed[int] { return space.Int(name, low, high) }

// LogInt is a whole number, of at least 1, whose ratios matter.
func LogInt(name string, low, high int) Typed[int] { return space.LogInt(name, low, high) }

// Bool is true or false.
func Bool(name string) Typed[bool] { return space.Bool(name) }

// Choice is one of the given values. Numbers are ordered by size, and other values are unordered.
func Choice[T Value](name string, values ...T) Typed[T] { return space.Choice(name, values...) }

// Lists is one of the given lists. Their items are numbers, text, bools, or lists again.
func Lists[E any](name string, values ...[]E) ListChoice[E] { return space.Lists(name, values...) }

// ParseRule reads a rule about the parameters, as config.yaml would write it.
func ParseRule(text string, params []Spec) (Rule, error) { return space.ParseRule(text, params) }

// ParseCondition is ParseRule for a Spec's When.
func ParseCondition(text string, params []Spec) (Rule, error) {
	return space.ParseCondition(text, params)
}

// Size is a number of bytes. It is searched in whole numbers of a unit such as "MB", "MiB" or "m", and written
// with it. 1GB is 1024MB.
func Size(name string, low, high int64, unit string) Typed[int64] {
	return space.Size(name, low, high, unit)
}

// LogSize is a [Size] whose ratios matter.
func LogSize(name string, low, high int64, unit string) Typed[int64] {
	return space.LogSize(name, low, high, unit)
}

// Duration is searched in whole numbers of a unit such as "ms" or "min", and written with it.
// Points and rules have it in seconds.
func Duration(name string, low, high time.Duration, unit string) Typed[time.Duration] {
	return space.Duration(name, low, high, unit)
}

// LogDuration is a [Duration] whose ratios matter.
func LogDuration(name string, low, high time.Duration, unit string) Typed[time.Duration] {
	return space.LogDuration(name, low, high, unit)
}

// FloatOf is [Float] for a type of the caller's own, such as `type Rate float64`.
func FloatOf[T ~float64](name string, low, high T) Typed[T] { return space.FloatOf(name, low, high) }

// LogFloatOf is [LogFloat] for a type of the caller's own.
func LogFloatOf[T ~float64](name string, low, high T) Typed[T] {
	return space.LogFloatOf(name, low, high)
}

// IntOf is [Int] for a type of the caller's own, or a [time.Duration]. That counts nanoseconds, up to 104 days.
func IntOf[T ~int | ~int64](name string, low, high T) Typed[T] { return space.IntOf(name, low, high) }

// LogIntOf is [LogInt] for a type of the caller's own, or a [time.Duration].
func LogIntOf[T ~int | ~int64](name string, low, high T) Typed[T] {
	return space.LogIntOf(name, low, high)
}

// BoolOf is [Bool] for a type of the caller's own.
func BoolOf[T ~bool](name string) Typed[T] { return space.BoolOf[T](name) }
