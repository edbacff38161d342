package space

import (
	"fmt"
	"maps"
	"strings"
)

// A Point is a setting. It maps the name of each active parameter to its value: a float64, an int,
// a string or a bool. One that is given to the library may also hold any other type in [Value].
//
// A size is held in bytes, a duration in seconds, and a list as its JSON. They may also be given as text such as
// "1GB", as a [time.Duration], and as a slice.
type Point map[string]any

// clone returns a copy that can be written to, even of nil.
func (p Point) clone() Point {
	copied := make(Point, len(p))
	maps.Copy(copied, p)
	return copied
}

// describe writes those of the named parameters that are active, as in "a=1 b=2".
func (p Point) describe(names []string) string {
	var words []string
	for _, name := range names {
		if p[name] != nil {
			words = append(words, fmt.Sprintf("%s=%v", name, p[name]))
		}
	}
	return strings.Join(words, " ")
}

// Has reports whether a setting has all of some values.
func (p Point) Has(part Point) bool {
	for name, value := range part {
		if p[name] != value {
			return false
		}
	}
	return true
}
