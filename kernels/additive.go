package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Additive is the mean, over the inputs, of a [Cauchy] on each alone: the kernel of functions
// whose inputs do not interact. Lengths are as for [RBF].
func Additive(lengths ...float64) Kernel {
	return leaf(KindAdditive, newHyper("length", roleLength, lengths...))
}

// additive evaluates the mean of the terms tₖ = 1/(1 + sₖ), where sₖ is input k's part of the squared distance.
type additive struct {
	metric
	squares   []tile.Tile // tₖ², which is -dtₖ/dsₖ
	value     tile.Tile
	scaledW   tile.Tile // w times the factors that all terms share
	bySquared tile.Tile // scaledW∘tₖ²
}

func newAdditive(b tile.Binding) tile.Evaluator {
	return &additive{metric: newMetric(b, 1), squares: make([]tile.Tile, b.Dim())}
}

func (a *additive) Fill(x, y tile.Group, rows int) []simd.Row {
	a.setPoints(x, y)
	value := a.value.Rows(rows)
	clear(value)
	if x == nil { // the variance is 1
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
	factor := -1 / float64(len(a.squares))
	if byInput == nil {
		factor *= -2 // dsₖ/d(ln ℓ) = -2sₖ
	}
	scaledW := a.scaledW.Rows(len(w))
	simd.Affine(scaledW, w, factor, 0)

	bySquared := a.bySquared.Rows(len(w))
	for k := range a.squares {
		simd.Mul(bySquared, scaledW, a.squares[k].All())
		if byInput != nil {
			simd.DifferenceSums(byInput[k:], bySquared, a.x[k:], a.y[k:], a.slopes[k:k+1], a.caps[k:])
		} else {
			byLength := a.lengths.Gradient[a.lengthIndex(k):]
			simd.DistanceSums(byLength, bySquared, a.x[k:], a.y[k:], a.weights[k:k+1], a.caps[k:])
		}
	}
}
