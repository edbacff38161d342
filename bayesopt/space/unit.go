package space

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/internal/xmath"
)

// A Measure is what the unit of a parameter measures.
type Measure string

// The measures. Points, rules and stores hold sizes in bytes and durations in seconds, whatever their unit, so
// a change of the unit leaves every value as it is.
const (
	Bytes   Measure = "bytes"
	Seconds Measure = "seconds"
)

// ambiguousUnit is megabytes to the JVM, and minutes to Go.
const ambiguousUnit = "m"

// A unit is a spelling, and how many bytes or seconds it stands for.
type unit struct {
	name string
	size float64
}

// A notation is the units that one kind of program reads, from the smallest up.
type notation []unit

// sizeNotation gives each unit 1024 times the size of the one before.
func sizeNotation(names ...string) notation {
	units := make(notation, len(names))
	size := 1.0
	for i, name := range names {
		units[i] = unit{name: name, size: size}
		size *= 1024
	}
	return units
}

// timeNotation is the units up to a second, and then the given ones.
func timeNotation(longer ...unit) notation {
	short := notation{
		{name: "ns", size: 1e-9}, {name: "us", size: 1e-6}, {name: "ms", size: 1e-3}, {name: "s", size: 1},
	}
	return append(short, longer...)
}

// notations has every unit. One that is in several notations belongs to the first.
var notations = map[Measure][]notation{
	Bytes: {
		sizeNotation("B", "kB", "MB", "GB", "TB", "PB"),
		sizeNotation("B", "KB"),
		sizeNotation("B", "KiB", "MiB", "GiB", "TiB", "PiB"),
		sizeNotation("B", "Ki", "Mi", "Gi", "Ti", "Pi"),
		sizeNotation("B", "K", "M", "G", "T", "P"),
		sizeNotation("b", "k", "m", "g", "t", "p"),
		sizeNotation("b", "kb", "mb", "gb", "tb", "pb"),
		sizeNotation("b", "kib", "mib", "gib", "tib", "pib"),
	},
	Seconds: {
		timeNotation(unit{name: "h", size: 60 * 60}, unit{name: "d", size: 24 * 60 * 60}),
		timeNotation(unit{name: "min", size: 60}),
		timeNotation(unit{name: "m", size: 60}),
		{{name: "ns", size: 1e-9}, {name: "\u00b5s", size: 1e-6}}, // the micro sign
		{{name: "ns", size: 1e-9}, {name: "\u03bcs", size: 1e-6}}, // the Greek letter
		{{name: "nsec", size: 1e-9}, {name: "usec", size: 1e-6}, {name: "msec", size: 1e-3}, {name: "sec", size: 1}},
	},
}

// Units gives each spelling of a unit its size in bytes or seconds.
func (m Measure) Units() map[string]float64 {
	sizes := map[string]float64{}
	for _, u := range slices.Concat(notations[m]...) {
		sizes[u.name] = u.size
	}
	return sizes
}

// upTo lists the units of a notation that end with the named one. It is empty if the measure has no such unit.
func (m Measure) upTo(name string) notation {
	for _, units := range notations[m] {
		if i := slices.IndexFunc(units, func(u unit) bool { return u.name == name }); i >= 0 {
			return units[:i+1]
		}
	}
	return nil
}

func (m Measure) unit(name string) (unit, bool) {
	units := m.upTo(name)
	if len(units) == 0 {
		return unit{}, false
	}
	return units[len(units)-1], true
}

// described names the measure in a message.
func (m Measure) described() string {
	if m == Seconds {
		return "a duration with a unit, such as 250us, 10ms, 2s, 5min or 1h"
	}
	return "a size with a unit, such as 8kB, 64MB, 64MiB or 4g"
}

// isBinary reports whether floats are multiplied and divided by the unit without rounding.
func (u unit) isBinary() bool { return isExactInt(u.size) && int64(u.size)&(int64(u.size)-1) == 0 }

// times is a count of the unit in bytes or seconds, as it comes out in decimals: 9ms is 0.009.
func (u unit) times(count float64) float64 {
	if u.isBinary() || !xmath.IsFinite(count) {
		return count * u.size
	}
	return decimal.Nearest(new(big.Rat).Mul(decimal.Of(count), decimal.Of(u.size)))
}

// count is the inverse of times.
func (u unit) count(v float64) float64 {
	if u.isBinary() || !xmath.IsFinite(v) {
		return v / u.size
	}
	return decimal.Nearest(new(big.Rat).Quo(decimal.Of(v), decimal.Of(u.size)))
}

// Measures is what the parameter's values are held in, or empty if it has no unit.
func (s Spec) Measures() Measure {
	if s.hasUnsureMeasure() {
		return Bytes
	}
	return s.Measure
}

// hasUnsureMeasure reports whether nothing has told which m the parameter is in. Its values are passed the same
// either way.
func (s Spec) hasUnsureMeasure() bool { return s.Unit == ambiguousUnit && s.Measure == "" }

// unit is that in which values are passed. Plain numbers have one of size 1.
func (s Spec) unit() unit {
	if u, known := s.Measures().unit(s.Unit); known {
		return u
	}
	return unit{size: 1}
}

// finestUnit is what an int is a whole number of, even if it was not chosen by the search.
func (s Spec) finestUnit() unit {
	if units := s.Measures().upTo(s.Unit); len(units) > 0 {
		return units[0]
	}
	return unit{size: 1}
}

// toFinestUnit rounds an int's size or duration, as 1.2GB is no whole number of bytes.
func (s Spec) toFinestUnit(value any) any {
	v, isNumber := Number(value)
	if !isNumber || s.Unit == "" || s.fitsKind(v) {
		return value
	}
	finest := s.finestUnit()
	whole := math.Round(finest.count(v))
	if whole == 0 { // that would be no rounding, but another setting
		return value
	}
	return finest.times(whole)
}

// holdsInts reports whether the values of a range are ints. Seconds never are.
func (s Spec) holdsInts() bool { return s.Kind == IntKind && s.Measure != Seconds }

func (s Spec) validateUnit() error {
	if s.Unit == "" && s.Measure == "" {
		return nil
	}
	if s.Kind != FloatKind && s.Kind != IntKind {
		return fmt.Errorf("a %s has no unit", s.Kind)
	}
	if _, known := s.Measures().unit(s.Unit); !known {
		return fmt.Errorf("%q is no unit of the measure %q", s.Unit, s.Measure)
	}
	return nil
}

// asSuffix follows the words "a whole number" in a message.
func (u unit) asSuffix() string {
	if u.name == "" {
		return ""
	}
	return " of " + u.name
}
