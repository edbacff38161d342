package model

import (
	"context"
	"math"
	"slices"

	"github.com/tune/tune/kernels"
)

// costSpec is the specification of a cost's logarithm. Sizes, counts and prices multiply, so its parameters mostly
// act alone.
var costSpec = Spec{
	shape:       kernels.Cauchy,
	length:      0.67,
	spread:      1,
	interacting: Prior{LogMedian: -1, Below: 1.5, Above: 1.5},
	additive:    Prior{LogMedian: 0.7, Below: 1, Above: 2},
	quadratic:   Prior{LogMedian: -3, Below: 2.5, Above: 2.5},
	noise:       Prior{LogMedian: -4, Below: 1.5, Above: 1.5},
}

// FitCost models the logarithm of the cost. What a trial cost that did not run to its end is a lower bound.
// The error is ErrTooFew if the costs do not vary.
func (p Problem) FitCost(ctx context.Context, s *Selection, w Window) (*Model, error) {
	var d Data
	for _, i := range slices.Concat(w.Done, w.Failed) {
		if p.Costs == nil || p.Costs[i] == 0 {
			continue
		}
		o := p.Observations[i]
		d.Trials = append(d.Trials, i)
		d.Y = append(d.Y, math.Log(p.Costs[i]))
		d.AtLeast = append(d.AtLeast, o.Partial || o.Failed)
	}
	if !d.Varies() {
		return nil, ErrTooFew
	}
	d.X = p.InputsOf(d.Trials)
	d.StdErrs = make([]float64, len(d.Y))
	return s.Select(ctx, p, Task{Data: d, Specs: []Spec{costSpec}})
}
