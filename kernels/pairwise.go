package kernels

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

const (
	// relativeStep balances the truncation and rounding errors of a central difference.
	relativeStep = 1e-5
	// leastRelativeDistance, a share of a coordinate's size, keeps a step from being lost in its rounding.
	leastRelativeDistance = 1e-5
)

// pairwise evaluates a user's Covariance, one pair of points at a time.
type pairwise struct {
	tile.Binding
	given        Covariance
	current      Covariance // given, at cachedValues
	cachedValues []float64

	x, y     [simd.Lanes][]float64 // the points of the last Fill
	diagonal bool                  // that Fill paired each point with itself
	value    tile.Tile

	pairGradient, laneGradient []float64 // room for a gradient by either the values or the inputs
}

func newPairwise(b tile.Binding, covariance Covariance) *pairwise {
	room := max(b.Dim(), len(b.Values))
	p := &pairwise{
		Binding:      b,
		given:        covariance,
		pairGradient: make([]float64, room),
		laneGradient: make([]float64, room),
	}
	for l := range simd.Lanes {
		p.x[l] = make([]float64, b.Dim())
		p.y[l] = make([]float64, b.Dim())
	}
	return p
}

func (p *pairwise) Fill(x, y tile.Group, rows int) []simd.Row {
	if p.current == nil || !slices.Equal(p.cachedValues, p.Values) {
		p.cachedValues = slices.Clone(p.Values)
		p.current = withValues(p.given, slices.Clone(p.Values))
	}
	p.setPoints(x, y)
	value := p.value.Rows(rows)
	for i := range value {
		for l := range simd.Lanes {
			value[i][l] = p.current.Covariance(p.xAt(i, l), p.y[l])
		}
	}
	return value
}

func (p *pairwise) setPoints(x, y tile.Group) {
	p.diagonal = x == nil
	if p.diagonal {
		x = y
	}
	for k := range x {
		for l := range simd.Lanes {
			p.x[l][k] = x[k][l]
			p.y[l][k] = y[k][l]
		}
	}
}

// xAt returns the covariance's first argument in row i and lane l.
func (p *pairwise) xAt(i, l int) []float64 {
	if p.diagonal {
		return p.x[l]
	}
	return p.x[i]
}

func (p *pairwise) Backward(w []simd.Row, byInput tile.Group) {
	if byInput == nil {
		p.backwardByHypers(w)
	} else {
		p.backwardByInputs(w, byInput)
	}
}

func (p *pairwise) backwardByHypers(w []simd.Row) {
	if exact, ok := p.current.(HyperDifferentiator); ok {
		for l := range simd.Lanes {
			for h, slope := range p.weightedGradient(w, l, len(p.Values), exact.HyperGradient) {
				p.Gradient[h][l] += p.Values[h] * slope // by the logarithm
			}
		}
		return
	}
	for h := range p.Values {
		above := p.withValueScaled(h, 1+relativeStep)
		below := p.withValueScaled(h, 1-relativeStep)
		for l := range simd.Lanes {
			p.Gradient[h][l] += (p.weightedSum(w, l, above) - p.weightedSum(w, l, below)) / (2 * relativeStep)
		}
	}
}

// withValueScaled returns the covariance with value h multiplied by a factor.
func (p *pairwise) withValueScaled(h int, factor float64) Covariance {
	values := slices.Clone(p.Values)
	values[h] *= factor
	return withValues(p.given, values)
}

func (p *pairwise) backwardByInputs(w []simd.Row, byInput tile.Group) {
	if exact, ok := p.current.(InputDifferentiator); ok {
		for l := range simd.Lanes {
			for k, slope := range p.weightedGradient(w, l, len(byInput), exact.InputGradient) {
				byInput[k][l] += slope
			}
		}
		return
	}
	for l, y := range p.y {
		for k, centre := range y {
			step := p.inputStep(k, l)
			y[k] = centre + step
			above := p.weightedSum(w, l, p.current)
			y[k] = centre - step
			below := p.weightedSum(w, l, p.current)
			y[k] = centre
			byInput[k][l] += (above - below) / (2 * step)
		}
	}
}

// weightedSum returns Σᵢ w[i][l]·k(xᵢ, yₗ).
func (p *pairwise) weightedSum(w []simd.Row, l int, k Covariance) float64 {
	sum := 0.0
	for i := range w {
		if w[i][l] != 0 {
			sum += w[i][l] * k.Covariance(p.xAt(i, l), p.y[l])
		}
	}
	return sum
}

// weightedGradient is weightedSum for a gradient of the given size. The result holds until the next call.
func (p *pairwise) weightedGradient(w []simd.Row, l, size int, gradient func(dst, x, y []float64)) []float64 {
	sum, term := p.laneGradient[:size], p.pairGradient[:size]
	clear(sum)
	for i := range w {
		if w[i][l] != 0 {
			clear(term)
			gradient(term, p.xAt(i, l), p.y[l])
			floats.AddScaled(sum, w[i][l], term)
		}
	}
	return sum
}

// inputStep suits the step in coordinate k of point l to the distances at hand, whatever the units. It goes by the
// third nearest value, since the farthest may lie many lengths away, and the nearest may be as good as equal.
func (p *pairwise) inputStep(k, l int) float64 {
	coordinate := p.y[l][k]
	nearest := make([]float64, 0, 3)
	for _, x := range p.x {
		distance := math.Abs(x[k] - coordinate)
		place, known := slices.BinarySearch(nearest, distance)
		if distance > 0 && !known && place < cap(nearest) {
			nearest = slices.Insert(nearest[:min(len(nearest), cap(nearest)-1)], place, distance)
		}
	}
	distance := 1.0
	if len(nearest) > 0 {
		distance = nearest[len(nearest)-1]
	}
	return relativeStep * max(distance, leastRelativeDistance*math.Abs(coordinate))
}
