package space

import (
	"maps"
	"reflect"
	"time"

	"github.com/tune/tune/internal/xslices"
)

// A plain value is a float64, an int, a string or a bool. Whatever comes into the library is made one.

func isPlain(value any) bool {
	switch value.(type) {
	case nil, float64, int, string, bool:
		return true
	default:
		return false
	}
}

// plain gives a value of any type in [Value] as a float64, an int, a string or a bool. It returns others as they are.
func plain(value any) any {
	if isPlain(value) {
		return value
	}
	v := reflect.ValueOf(value)
	switch v.Kind() {
	case reflect.Float64:
		return v.Float()
	case reflect.Int, reflect.Int64:
		if n := v.Int(); int64(int(n)) == n { // an int may have only 32 bits
			return int(n)
		}
	case reflect.String:
		return v.String()
	case reflect.Bool:
		return v.Bool()
	}
	return value
}

// plain also takes the other forms that a size, a duration or a list may be given in: as text, as a
// [time.Duration], or as a slice.
func (s Spec) plain(value any) any {
	if !s.hasOtherForms() {
		return plain(value)
	}
	if duration, ok := value.(time.Duration); ok && s.Measure == Seconds {
		return s.finestUnit().times(float64(duration))
	}
	value = plain(value)
	text, isText := value.(string)
	switch {
	case s.Lists && !isPlain(value):
		return listOf(value)
	case s.Lists && isText && s.indexOf(text) < 0:
		if list, ok := ParseList(text); ok {
			return list
		}
	case s.Unit != "" && isText:
		if q, ok := s.Measures().parse(text); ok {
			return q.value
		}
	}
	return value
}

func (s Spec) hasOtherForms() bool { return s.Unit != "" || s.Lists }

// withOtherForms picks the parameters that Point.plainFor needs.
func withOtherForms(params []Spec) []Spec {
	return xslices.Filter(params, Spec.hasOtherForms)
}

// plainFor is plain, with the given parameters' values made plain by their own rules.
func (p Point) plainFor(params []Spec) Point {
	for _, s := range params {
		if value := s.plain(p[s.Name]); isPlain(value) && value != p[s.Name] {
			p = p.clone()
			p[s.Name] = value
		}
	}
	return p.plain()
}

// plain returns the point with plain values. It leaves the given one as it is.
func (p Point) plain() Point {
	if p.isPlain() {
		return p
	}
	converted := make(Point, len(p))
	for name, value := range p {
		converted[name] = plain(value)
	}
	return converted
}

// Plain returns a copy of a setting in which each value has one of the types that are stored.
func (p Point) Plain() Point { return maps.Clone(p.plain()) }

func (p Point) isPlain() bool {
	for _, value := range p {
		if !isPlain(value) {
			return false
		}
	}
	return true
}

// fromPlain converts a plain value to T, and reports whether it is of the plain type that stands for T.
func fromPlain[T Value](value any) (T, bool) {
	var zero T
	if reflect.TypeOf(value) != reflect.TypeOf(plain(zero)) {
		return zero, false
	}
	return reflect.TypeAssert[T](reflect.ValueOf(value).Convert(reflect.TypeFor[T]()))
}
