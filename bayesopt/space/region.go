package space

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/internal/polytope"
	"github.com/tune/tune/internal/xmath"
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

// fewLevels are so few that each end is a value which the user has picked, and as likely to be best as any.
const fewLevels = 16

// Draw returns a random point of the cube of the given width about the centre. If linear rules forbid that, it
// returns one from anywhere in the part that they allow.
func (r Region) Draw(width float64, rng *rand.Rand) []float64 {
	u := r.drawInCube(width, rng)
	if r.Solver == nil {
		return u
	}
	if !r.HasTies() && !r.Solver.hasFlats {
		for range drawsBeforeWalk {
			if r.Solver.admits(u) {
				return u
			}
			again := r.drawInCube(width, rng)
			for _, v := range r.Solver.variables { // the others stay, or a branch with few rules would take all draws
				if !v.decides {
					u[v.k] = again[v.k]
				}
			}
		}
	}
	r.Solver.spread(u, rng, func(w *polytope.Walk) []float64 { return w.Next(rng) })
	return u
}

// drawsBeforeWalk cost about as much as a walk, and are even on any scale.
const drawsBeforeWalk = 12

// drawInCube draws a parameter that is unordered, or has few levels, from all its values.
func (r Region) drawInCube(width float64, rng *rand.Rand) []float64 {
	u := make([]float64, len(r.Dims))
	for k, dim := range r.Dims {
		u[k] = rng.Float64()
		if !dim.Unordered && (dim.Levels == 0 || dim.Levels > fewLevels) {
			u[k] = centre + width*(u[k]-centre)
		}
	}
	return u
}

// Centre returns the middle of the cube or, if linear rules forbid that, of what they allow. An unordered parameter
// has none, and is drawn.
func (r Region) Centre(rng *rand.Rand) []float64 {
	u := r.drawInCube(wholeWidth, rng)
	for k, dim := range r.Dims {
		if !dim.Unordered {
			u[k] = centre
		}
	}
	if r.Solver != nil && !r.Solver.admits(u) {
		r.Solver.spread(u, rng, func(w *polytope.Walk) []float64 { return slices.Clone(w.Centre) })
	}
	return u
}

// Snap moves u to the nearest setting, and reports whether that is allowed. Where there are ties, that is the nearest
// which keeps the linear rules. Coordinates that are NaN are drawn afresh, since a change elsewhere may have
// activated them.
func (r Region) Snap(u []float64, rng *rand.Rand) bool {
	if r.HasTies() {
		return r.Project(u, rng)
	}
	r.fill(u, rng)
	return r.round(u)
}

// fill draws the coordinates that stand for no value.
func (r Region) fill(u []float64, rng *rand.Rand) {
	for k, dim := range r.Dims {
		isFormerChoice := dim.Unordered && u[k] > 1
		if math.IsNaN(u[k]) || isFormerChoice {
			u[k] = rng.Float64()
		}
	}
}

// round moves each coordinate to its nearest value, and reports whether the setting is allowed.
func (r Region) round(u []float64) bool {
	for k, dim := range r.Dims {
		u[k] = xmath.Clamp(u[k], 0, 1)
		if dim.Levels > 0 {
			u[k] = dim.At(dim.Level(u[k]))
		}
	}
	return r.Settle == nil || r.Settle(u)
}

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

// All yields each allowed combination of levels of a finite space.
func (r Region) All() iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		for number := range int(r.Size()) {
			u := r.combination(number)
			allowed := r.Settle == nil || r.Settle(u)
			if allowed && !yield(u) {
				return
			}
		}
	}
}

// combination reads a number in mixed radix, with a digit for each parameter's level.
func (r Region) combination(number int) []float64 {
	u := make([]float64, len(r.Dims))
	for k, dim := range r.Dims {
		u[k] = dim.At(number % dim.Levels)
		number /= dim.Levels
	}
	return u
}
