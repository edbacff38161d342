package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/kernels"
)

// These specifications expect what real programs have: a trend that a few parameters set, under a wobble that no
// kernel explains. So their noise is far from none, and they make little of a bowl.
var (
	// rough has a warp near ln(y - best), which spreads out the good values, and lengths that may differ widely.
	rough = Spec{
		softness:    0.18,
		shape:       kernels.Cauchy,
		length:      0.67,
		spread:      1.2,
		interacting: Prior{LogMedian: 0, Below: 0.7, Above: 2},
		additive:    Prior{LogMedian: 0.7, Below: 2, Above: 2},
		quadratic:   Prior{LogMedian: -4, Below: 2.5, Above: 2.5},
		noise:       Prior{LogMedian: -5, Below: 1.5, Above: 1.5},
	}
	// ranked is for normal scores, which are rougher still, as they magnify small differences between close values.
	ranked = Spec{
		shape:       kernels.Matern32,
		length:      0.5,
		spread:      0.8,
		interacting: rough.interacting,
		additive:    Prior{LogMedian: 0, Below: 2, Above: 2},
		quadratic:   rough.quadratic,
		noise:       Prior{LogMedian: -3, Below: 1.5, Above: 1.5},
	}
)

// On those scales the worst values lie less far from the rest, and the best of a real program is often at an edge.
// So these models are less pessimistic than Config.Pessimism.
const roughPessimism, rankedPessimism = 0.5, 0.1

// Rough is the task of a model that takes small differences for roughness. Its evidence compares with that of any
// other model of the same data.
func Rough(d Data) Task {
	return Task{Data: d, Specs: []Spec{rough}, Pessimism: roughPessimism}
}

// Ranked is the task of a model that sees only the order of the values, so that no cliff can set its scale. The
// failed trials follow the others, and tie with the worst.
func (p Problem) Ranked(d Data, failed []int) Task {
	worst := slices.Repeat([]float64{slices.Max(d.Y)}, len(failed))
	scores := Data{
		Trials:     slices.Concat(d.Trials, failed),
		X:          slices.Concat(d.X, p.InputsOf(failed)),
		Informants: d.Informants,
		Y:          normalScores(slices.Concat(d.Y, worst)),
	}
	return Task{Data: scores, Specs: []Spec{ranked}, Pessimism: rankedPessimism}
}

// normalScores replaces each value by the normal quantile of its rank, as a Gaussian copula does (Salinas, Shen and
// Perrone, 2020). Equal values share the middle of their ranks.
func normalScores(y []float64) []float64 {
	sorted := slices.Sorted(slices.Values(y))
	scores := make([]float64, len(y))
	for i, value := range y {
		lower, _ := slices.BinarySearch(sorted, value)
		lowerOrEqual, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		scores[i] = distuv.UnitNormal.Quantile(float64(lower+lowerOrEqual) / float64(2*len(y)))
	}
	return scores
}
