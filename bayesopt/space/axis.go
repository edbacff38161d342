package space

import (
	"hash/fnv"
	"math"
	"slices"
	"sort"

	"github.com/tune/tune/internal/xmath"
)

// An Axis maps a parameter's values to coordinates from 0 to 1, and back. Each discrete value has
// a cell, the ends as wide as the others. Values outside the range get coordinates outside.
//
// An axis is of one of three sorts: a continuous range, a range in steps, or a list of values. The values of a range
// with a factor are a list, in which they lie evenly, and so on a log scale.
type Axis struct {
	// Spec is the parameter as it is searched. An int, for one, always has a step here.
	Spec
	declared Spec
	decides  bool // a condition is known to read it
	levels   int  // how many values it has; 0 if it is continuous

	held any // its only value in a part of the space, or nil

	// tied tells that an equality reads it. A continuous one then has up to solvedPlaces decimal places.
	tied         bool
	solvedPlaces int

	// These are set for a range.
	scale    scale
	decimals int // the decimal places of its steps

	// These are set for a list.
	values  []any
	levelOf map[any]int // by the identity of a value
}

const (
	// stepTolerance is the share of a step by which a number may miss it, through rounding.
	stepTolerance = 1e-9
	// A continuous range that holds up to fewFloats float64s is a list of them, so it can be used up.
	fewFloats = 1000
)

func newAxis(s Spec) *Axis {
	a := &Axis{Spec: s, declared: s}
	if s.Kind == ChoiceKind || s.Kind == BoolKind {
		a.setList(s.Levels())
		return a
	}
	if s.Factor != 0 {
		a.Ordered = true
		a.setList(s.terms())
		return a
	}
	passedIn := s.unit()
	if s.Kind == IntKind || s.Min == s.Max {
		a.Step = max(a.Step, passedIn.size)
	}
	width := s.width()
	if a.Step == 0 && width <= fewFloats*spacing(s.magnitude()) {
		a.Ordered = true
		a.setList(floatsBetween(s.Min, s.Max))
		return a
	}
	if a.Step > 0 {
		a.levels = 1 + int(passedIn.count(width)/passedIn.count(a.Step)+stepTolerance)
		a.decimals = max(decimalPlaces(s.Min), decimalPlaces(a.Step))
	}
	a.scale = newScale(a.Spec, a.levels)
	return a
}

func (a *Axis) setList(values []any) {
	a.values = values
	a.levels = len(values)
	a.levelOf = make(map[any]int, len(values))
	for level, v := range values {
		a.levelOf[identity(v)] = level
	}
}

func (a *Axis) isContinuous() bool { return a.levels == 0 }

func (a *Axis) isList() bool { return a.values != nil }

// Dim is what a search needs to know of the axis.
func (a *Axis) Dim() Dim {
	return Dim{
		Grid:        a,
		Levels:      a.levels,
		Unordered:   a.isList() && !a.Ordered,
		Descriptors: a.Descriptors,
		Conditional: a.When != nil,
		Tied:        a.tied,
		Decides:     a.decides,
		Context:     a.Context,
	}
}

// Decode returns the value that is nearest to a coordinate. It always lies in the range, or among the choices.
func (a *Axis) Decode(u float64) any {
	switch {
	case a.held != nil:
		return a.held
	case !a.isContinuous():
		return a.valueAt(a.Level(u))
	case u <= 0:
		return a.Min
	case u >= 1:
		return a.Max
	}
	return a.long(a.scale.number(u))
}

// Encode returns a value's coordinate, or NaN if it has no place on the axis.
func (a *Axis) Encode(value any) float64 {
	value = a.plain(value)
	v, numeric := Number(value)
	if !a.isList() {
		if !numeric {
			return math.NaN()
		}
		return finiteOrNaN(a.coordinate(v))
	}
	if level, listed := a.levelOf[identity(value)]; listed {
		return a.At(level)
	}
	switch {
	case value == nil:
		return math.NaN()
	case !a.Ordered:
		return a.formerCategory(value)
	case numeric && a.Factor != 0:
		return finiteOrNaN((a.exponent(v) + 0.5) / float64(a.levels)) // as At places a level
	case numeric && a.Numeric():
		return finiteOrNaN(a.interpolate(v))
	default:
		return math.NaN()
	}
}

// coordinate is that of a number, on the axis of a range.
func (a *Axis) coordinate(v float64) float64 {
	if a.levels == 1 && a.scale.low == a.scale.high { // the one value is so large that its cell is rounded away
		return centre
	}
	return a.scale.coordinate(v)
}

// firstFormerCategory lies clear of the coordinates of today's choices.
const firstFormerCategory = 2

// formerCategory gives a value that is no longer a choice a coordinate of its own, so that it equals only itself.
func (a *Axis) formerCategory(value any) float64 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(a.Format(value))) // a hash takes everything
	return firstFormerCategory + float64(hash.Sum32())
}

// interpolate places a number that is not in an ordered list of numbers. Between two levels it lies in proportion,
// and past the ends it moves away ever more slowly.
func (a *Axis) interpolate(v float64) float64 {
	numberAt := func(level int) float64 { return asFloat(a.values[level]) }
	above := sort.Search(a.levels, func(level int) bool { return numberAt(level) > v })
	below := max(min(above, a.levels-1)-1, 0)

	share := math.Copysign(1, v-numberAt(below)) // one level gives no unit to measure in
	if a.levels > 1 {
		share = (v - numberAt(below)) / (numberAt(below+1) - numberAt(below))
	}
	inside := xmath.Clamp(share, 0, 1)
	beyond := math.Asinh(share - inside)
	return a.At(below) + (inside+beyond)/float64(a.levels)
}

func finiteOrNaN(u float64) float64 {
	if xmath.IsFinite(u) {
		return u
	}
	return math.NaN()
}

// Sweep lists up to count of a parameter's values, from end to end.
func (a *Axis) Sweep(count int) []any {
	var values []any
	if !a.isContinuous() && a.levels <= count {
		for level := range a.levels {
			values = append(values, a.Decode(a.At(level)))
		}
		return values
	}
	for i := range count {
		value := a.Decode(float64(i) / float64(count-1))
		if a.tied && a.isContinuous() && a.held == nil {
			value = a.short(asFloat(value))
		}
		values = append(values, value)
	}
	return slices.Compact(values)
}
