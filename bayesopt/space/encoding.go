package space

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"sync"
)

// An Encoding maps settings to points of the unit cube, and back. An inactive parameter's coordinate is NaN.
// It is safe for concurrent use.
type Encoding struct {
	// Axes has one for each parameter, in the order of the coordinates.
	Axes  []*Axis
	index map[string]int // of the axes, by name
	rules []Rule
	// conditional holds the axes that have a condition, each after those that it is known to read.
	conditional []*Axis
	// otherForms holds the parameters whose values may be given in other forms than they are held in.
	otherForms []Spec
	baseline   Point
	survey     Survey
	system     func() *system // made when it is first needed
	held       Point
	whole      *Encoding // of which this one is a part, or nil
}

// NewEncoding takes valid parameters, and the rules about them.
func NewEncoding(params []Spec, rules []Rule) *Encoding {
	e := &Encoding{rules: rules, index: map[string]int{}, otherForms: withOtherForms(params)}
	for k, spec := range params {
		e.Axes = append(e.Axes, newAxis(spec))
		e.index[spec.Name] = k
	}
	e.orderConditions()
	e.eachLinear(e.tie)
	e.system = sync.OnceValue(e.newSystem)
	e.baseline = e.defaults()
	return e
}

// Index is the place of a parameter among the axes.
func (e *Encoding) Index(name string) int { return e.index[name] }

func (e *Encoding) axis(name string) *Axis { return e.Axes[e.index[name]] }

// Encode returns a setting's coordinates.
func (e *Encoding) Encode(p Point) []float64 {
	u := make([]float64, len(e.Axes))
	for k, a := range e.Axes {
		u[k] = a.Encode(p[a.Name])
	}
	return u
}

// Decode returns the setting that is nearest to some coordinates, without its inactive parameters.
func (e *Encoding) Decode(u []float64) Point {
	p, _ := e.decode(u) // the search has reported a condition that fails
	return p
}

// decode is Decode. A parameter whose condition fails is left out, and the error tells of it.
func (e *Encoding) decode(u []float64) (Point, error) {
	p := make(Point, len(u))
	for k, a := range e.Axes {
		if !math.IsNaN(u[k]) {
			p[a.Name] = a.Decode(u[k])
		}
	}
	err := e.dropInactive(p)
	return p, err
}

var keySeed = maphash.MakeSeed()

// keyBuffer is the size in bytes up to which a key is made without allocating: 32 coordinates.
const keyBuffer = 256

// Key identifies a setting by its coordinates, within one process.
func Key(u []float64) uint64 {
	bits := make([]byte, 0, keyBuffer)
	for _, v := range u {
		bits = binary.LittleEndian.AppendUint64(bits, math.Float64bits(withoutNegativeZero(v)))
	}
	return maphash.Bytes(keySeed, bits)
}
