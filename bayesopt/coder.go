package bayesopt

import (
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tune/tune/internal/search"
)

// A coder maps settings to points of the unit cube, and back. An inactive parameter's coordinate is NaN.
type coder struct {
	axes        []*axis
	rules       []Rule
	conditional bool
	baseline    Point
}

func newCoder(d Definition) *coder {
	c := &coder{rules: d.Rules}
	for _, spec := range d.Params {
		c.axes = append(c.axes, newAxis(spec))
		c.conditional = c.conditional || spec.When != nil
	}
	c.baseline = c.defaults()
	return c
}

func (c *coder) space() (s search.Space) {
	for _, a := range c.axes {
		s.Dims = append(s.Dims, a.dim())
	}
	if c.conditional || len(c.rules) > 0 {
		s.Settle = func(u []float64) bool {
			p := c.decode(u)
			for k, a := range c.axes {
				if p[a.Name] == nil {
					u[k] = math.NaN()
				}
			}
			return c.allows(p)
		}
	}
	return s
}

// index finds a parameter's axis.
func (c *coder) index(name string) int {
	return slices.IndexFunc(c.axes, func(a *axis) bool { return a.Name == name })
}

func (c *coder) encode(p Point) []float64 {
	u := make([]float64, len(c.axes))
	for k, a := range c.axes {
		u[k] = a.encode(p[a.Name])
	}
	return u
}

func (c *coder) decode(u []float64) Point {
	p := make(Point, len(u))
	for k, a := range c.axes {
		if !math.IsNaN(u[k]) {
			p[a.Name] = a.decode(u[k])
		}
	}
	c.dropInactive(p)
	return p
}

// dropInactive repeats until nothing changes, so that conditions may come in any order.
func (c *coder) dropInactive(p Point) {
	for dropped := c.conditional; dropped; {
		dropped = false
		for _, a := range c.axes {
			if a.When != nil && p[a.Name] != nil && !a.When.holds(p, false) {
				delete(p, a.Name)
				dropped = true
			}
		}
	}
}

// allows reports whether a setting keeps the rules. One about an inactive parameter does not apply.
func (c *coder) allows(p Point) bool {
	return !slices.ContainsFunc(c.rules, func(r Rule) bool { return !r.holds(p, true) })
}

// lacks reports whether a parameter has no value in p, though it is active there.
func (a *axis) lacks(p Point) bool {
	return p[a.Name] == nil && (a.When == nil || a.When.Holds != nil && a.When.holds(p, false))
}

// contains reports whether a setting lies in today's space.
func (c *coder) contains(p Point) bool {
	for _, a := range c.axes {
		if value := p[a.Name]; a.lacks(p) || value != nil && !a.Contains(value) {
			return false
		}
	}
	return c.allows(p)
}

// accept checks a setting that was really used, and returns it without its inactive parameters.
func (c *coder) accept(given Point) (Point, error) {
	p, names := Point{}, make([]string, len(c.axes))
	for k, a := range c.axes {
		if names[k] = a.Name; given[a.Name] != nil {
			value, err := a.accept(given[a.Name])
			if err != nil {
				return nil, fmt.Errorf("parameter %s: %w", a.Name, err)
			}
			p[a.Name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if p[name] == nil && !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no parameter %q: the study has %s", name, strings.Join(names, ", "))
		}
	}
	c.dropInactive(p)
	for _, a := range c.axes {
		if a.lacks(p) {
			return nil, fmt.Errorf("parameter %s: a value is needed", a.Name)
		}
	}
	return p, nil
}

// defaults is the baseline, or nil unless every active parameter has a default and the rules allow them.
func (c *coder) defaults() Point {
	given := Point{}
	for _, a := range c.axes {
		if given[a.Name] = a.Default; a.Default == nil && a.levels == 1 {
			given[a.Name] = a.decode(0.5)
		}
	}
	p, err := c.accept(given)
	if err != nil || !c.allows(p) || !slices.ContainsFunc(c.axes, func(a *axis) bool { return a.Default != nil }) {
		return nil
	}
	return p
}

var keySeed = maphash.MakeSeed()

// key identifies an encoded setting.
func key(u []float64) uint64 {
	bits := make([]byte, 0, 256)
	for _, v := range u {
		bits = binary.LittleEndian.AppendUint64(bits, math.Float64bits(v+0))
	}
	return maphash.Bytes(keySeed, bits)
}
