package kernels

import (
	"math"
	"slices"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Func makes a kernel from a function of two points and of the hyperparameters' values, strung
// together in order. The function must be symmetric, positive semidefinite and safe to call
// concurrently, and must not keep or change its arguments. Its derivatives are taken by central differences.
func Func(name string, covariance func(x, y, values []float64) float64, hypers ...Hyper) Kernel {
	n := node{name: name, build: func(_ node, b tile.Binding) tile.Evaluator {
		p := &pairwise{Binding: b, covariance: covariance}
		for l := range simd.Lanes {
			p.x[l], p.y[l] = make([]float64, len(b.Categorical)), make([]float64, len(b.Categorical))
		}
		return p
	}}
	for _, h := range hypers {
		n.hypers = append(n.hypers, h.clone())
	}
	return n
}

// relativeStep balances the truncation and rounding errors of a central difference.
const relativeStep = 1e-5

type pairwise struct {
	tile.Binding
	covariance func(x, y, values []float64) float64
	x, y       [simd.Lanes][]float64
	paired     bool
	value      tile.Tile
}

func (p *pairwise) Fill(x, y tile.Group, rows int) []simd.Row {
	if p.paired = x == nil; p.paired {
		x = y
	}
	for k := range x {
		for l := range simd.Lanes {
			p.x[l][k], p.y[l][k] = x[k][l], y[k][l]
		}
	}
	value := p.value.Rows(rows)
	for i := range value {
		for l := range simd.Lanes {
			value[i][l] = p.covariance(p.first(i, l), p.y[l], p.Values)
		}
	}
	return value
}

func (p *pairwise) first(i, l int) []float64 {
	if p.paired {
		return p.x[l]
	}
	return p.x[i]
}

func (p *pairwise) Backward(w []simd.Row, byInput tile.Group) {
	values := slices.Clone(p.Values) // other goroutines read the originals
	// slope differentiates one lane's weighted sum by a number that it reads.
	slope := func(l int, variable *float64, step float64) (sum float64) {
		centre := *variable
		for _, sign := range [2]float64{1, -1} {
			*variable = centre + sign*step
			for i := range w {
				if w[i][l] != 0 {
					sum += sign * w[i][l] * p.covariance(p.first(i, l), p.y[l], values)
				}
			}
		}
		*variable = centre
		return sum / (2 * step)
	}
	for l, y := range p.y {
		for k := range byInput {
			byInput[k][l] += slope(l, &y[k], p.step(k, l))
		}
		if byInput == nil {
			for h, v := range values {
				p.Gradient[h][l] += v * slope(l, &values[h], relativeStep*v)
			}
		}
	}
}

// step suits a difference in coordinate k of point l to the distances at hand, whatever the units.
func (p *pairwise) step(k, l int) float64 {
	reach := 0.0
	for _, x := range p.x {
		reach = max(reach, math.Abs(x[k]-p.y[l][k]))
	}
	if reach == 0 {
		reach = 1
	}
	return relativeStep * max(reach, 1e-5*math.Abs(p.y[l][k]))
}
