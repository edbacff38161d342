package space

import (
	"cmp"
	"math"
	"slices"
)

// A Dim is a parameter.
type Dim struct {
	Grid
	Levels    int // 0 if it is continuous
	Unordered bool
	// Descriptors is nil for a parameter that has none.
	Descriptors *Descriptors
	// Conditional tells that it may be inactive, and Decides that another's condition is known to read it.
	Conditional, Decides bool
	// Held tells that its value is given. That is then its one level.
	Held bool
	// Context tells that its value is never chosen.
	Context bool
	// Tied tells that a linear equality reads it, so that it cannot change alone.
	Tied bool
}

// A Region is the unit cube, less what its rules forbid.
type Region struct {
	Dims []Dim
	// Embedding maps its points to the inputs of a model.
	Embedding Embedding
	// Settle, unless it is nil, sets inactive coordinates to NaN, and reports whether the rules allow the point.
	Settle func(u []float64) bool
	// Failure, unless it is nil, returns the first error of a rule or a condition in Settle.
	Failure func() error
	// Guides is nil if there are none.
	Guides *Guides
	// Solver is nil unless the rules have a linear part.
	Solver *Solver
}

const (
	// centre is the coordinate of the cube's middle.
	centre = 0.5
	// wholeWidth is the width of the cube.
	wholeWidth = 1
)

// Region is the space in coordinates, as a search sees it. It serves one goroutine.
func (e *Encoding) Region() Region {
	var r Region
	for _, a := range e.Axes {
		r.Dims = append(r.Dims, a.Dim())
	}
	r.Embedding = embeddingOf(r.Dims) // models span the whole space
	for k, a := range e.Axes {
		if a.held != nil {
			r.Dims[k].Grid = heldGrid(a.Encode(a.held))
			r.Dims[k].Levels = 1
			r.Dims[k].Held = true
		}
	}
	if len(e.conditional) == 0 && len(e.rules) == 0 {
		return r
	}
	var failure error
	r.Failure = func() error { return failure }
	r.Settle = func(u []float64) bool {
		allowed, err := e.settle(u)
		failure = cmp.Or(failure, err)
		return allowed
	}
	if len(e.rules) > 0 {
		r.Guides = e.guides()
		r.Solver = e.system().solver()
	}
	return r
}

// settle sets inactive coordinates to NaN, and reports whether the rules allow the point. A condition that fails is
// an error only where they do.
func (e *Encoding) settle(u []float64) (bool, error) {
	p, conditionErr := e.decode(u)
	for k, a := range e.Axes {
		if a.When != nil && p[a.Name] == nil {
			u[k] = math.NaN()
		}
	}
	allowed, ruleErr := e.allows(p)
	if !allowed {
		return false, ruleErr
	}
	return true, conditionErr
}

// Err returns the first error that a rule or a condition has given in this region.
func (r Region) Err() error {
	if r.Failure == nil {
		return nil
	}
	return r.Failure()
}

func (r Region) isFinite() bool {
	return !slices.ContainsFunc(r.Dims, func(d Dim) bool { return d.Levels == 0 })
}

func (r Region) hasConditions() bool {
	return slices.ContainsFunc(r.Dims, func(d Dim) bool { return d.Conditional })
}

// HasTies reports whether a linear equality leaves the region no volume in the cube.
func (r Region) HasTies() bool {
	return r.Solver != nil && slices.ContainsFunc(r.Dims, func(d Dim) bool { return d.Tied })
}

func (r Region) hasRules() bool { return r.Guides != nil }

// judgesBoxes reports whether some rule can exclude a whole box of settings.
func (r Region) judgesBoxes() bool { return r.hasRules() && r.Guides.Possible != nil }

// Size counts the combinations of levels. It is infinite if a parameter is continuous.
func (r Region) Size() float64 {
	size := 1.0
	for _, dim := range r.Dims {
		if dim.Levels == 0 {
			return math.Inf(1)
		}
		size *= float64(dim.Levels)
	}
	return size
}
