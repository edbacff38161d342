package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Additive is the mean, over the inputs, of a [Matern52] on each alone: the kernel of functions
// whose inputs do not interact. Lengths are as for [RBF].
func Additive(lengths ...float64) Kernel {
	return node{name: "Additive", hypers: []Hyper{hyper("length", length, lengths...)}, build: func(_ node, b tile.Binding) tile.Evaluator {
		return &additive{metric: newMetric(b), profileSlopes: make([]tile.Tile, len(b.Categorical))}
	}}
}

type additive struct {
	metric
	profileSlopes  []tile.Tile
	value, scratch tile.Tile
}

func (a *additive) Fill(x, y tile.Group, rows int) []simd.Row {
	a.set(x, y)
	value, term := a.value[:rows], a.scratch[:rows]
	if clear(value); x == nil {
		simd.Affine(value, value, 0, 1)
		return value
	}
	for k := range a.weights {
		a.weights[k] *= 5
		simd.Distances(term, x[k:], y[k:], a.weights[k:k+1], a.caps[k:])
		simd.Matern(term, a.profileSlopes[k][:], term, &matern52)
		simd.Add(value, value, term)
	}
	simd.Affine(value, value, 1/float64(len(a.weights)), 0)
	// From here on the weights turn a profile's slope into the mean's derivative; see stationary.Backward.
	for k := range a.weights {
		a.weights[k] *= -2 / (5 * float64(len(a.weights)))
		a.slopes[k] /= float64(len(a.weights))
	}
	return value
}

func (a *additive) Backward(w []simd.Row, byInput tile.Group) {
	if a.x == nil {
		return
	}
	chain := a.scratch[:len(w)]
	for k := range a.weights {
		simd.Mul(chain, w, a.profileSlopes[k][:])
		if byInput != nil {
			simd.DifferenceSums(byInput[k:], chain, a.x[k:], a.y[k:], a.slopes[k:k+1], a.caps[k:])
		} else {
			gradient := a.lengths.Gradient[min(k, len(a.lengths.Gradient)-1):]
			simd.DistanceSums(gradient, chain, a.x[k:], a.y[k:], a.weights[k:k+1], a.caps[k:])
		}
	}
}
