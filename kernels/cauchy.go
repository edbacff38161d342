package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Cauchy is 1/(1 + r²), with r and the lengths as for [RBF]. Like [RationalQuadratic], of which it is a case,
// it is smooth and has detail at many scales; and it is the cheapest kernel to compute.
func Cauchy(lengths ...float64) Kernel {
	return radial("Cauchy", lengths, 1, func() profile { return cauchy{} })
}

type cauchy struct{}

func (cauchy) fill(value, squared []simd.Row) { simd.Cauchy(value, squared) }

func (cauchy) weigh(dst, w, value, _ []simd.Row, _ bool) {
	simd.Affine(dst, w, -1, 0)
	simd.Mul(dst, dst, value)
	simd.Mul(dst, dst, value)
}

// Additive is the mean, over the inputs, of a [Cauchy] on each alone: the kernel of functions
// whose inputs do not interact. Lengths are as for [RBF].
func Additive(lengths ...float64) Kernel {
	return node{name: "Additive", hypers: []Hyper{hyper("length", length, lengths...)}, build: func(_ node, b tile.Binding) tile.Evaluator {
		return &additive{metric: newMetric(b, 1), squares: make([]tile.Tile, len(b.Categorical))}
	}}
}

type additive struct {
	metric
	squares              []tile.Tile // of each input's term
	value, shared, chain tile.Tile
}

func (a *additive) Fill(x, y tile.Group, rows int) []simd.Row {
	a.set(x, y)
	value := a.value.Rows(rows)
	if clear(value); x == nil {
		simd.Affine(value, value, 0, 1)
		return value
	}
	for k := range a.squares {
		simd.AddCauchy(value, a.squares[k].All(), &x[k], &y[k], a.weights[k], a.caps[k])
	}
	simd.Affine(value, value, 1/float64(len(a.squares)), 0)
	return value
}

// Backward is stationary.Backward for each term, with the constant factors taken out of the loop.
func (a *additive) Backward(w []simd.Row, byInput tile.Group) {
	if a.x == nil {
		return
	}
	shared, chain, factor := a.shared.Rows(len(w)), a.chain.Rows(len(w)), -1/float64(len(a.squares))
	if byInput == nil {
		factor *= -2
	}
	simd.Affine(shared, w, factor, 0)
	for k := range a.squares {
		simd.Mul(chain, shared, a.squares[k].All())
		if byInput != nil {
			simd.DifferenceSums(byInput[k:], chain, a.x[k:], a.y[k:], a.slopes[k:k+1], a.caps[k:])
		} else {
			gradient := a.lengths.Gradient[min(k, len(a.lengths.Gradient)-1):]
			simd.DistanceSums(gradient, chain, a.x[k:], a.y[k:], a.weights[k:k+1], a.caps[k:])
		}
	}
}
