package surrogate

import (
	"context"
	"math"
	"slices"
)

// scout guards against a poor local optimum, such as one that takes all the signal for noise.
// It looks at other starts, and descends from those that lie within reach of the best fit.
// With much data none does, unless that fit is wrong.
func (f *fitter) scout(ctx context.Context) error {
	var starts [][]float64
	if slices.Contains(f.names, "length") {
		for _, factor := range []float64{3, 1, 0.3, 0.1, 0.03} {
			starts = append(starts, f.scaled(f.typical, "length", math.Log(factor)))
		}
	}
	if slices.Contains(f.names, "period") { // the likelihood has a narrow peak at each candidate
		var best []float64
		for step, lowest := -24.0, math.Inf(1); step <= 24 && ctx.Err() == nil; step++ {
			start := f.scaled(f.Start, "period", step/16)
			if loss := f.loss(nil, start); loss < lowest {
				best, lowest = start, loss
			}
		}
		if err := f.descend(ctx, LBFGS{}, best); err != nil {
			return err
		}
	}
	reach := 10 + 2*float64(len(f.free)) // what a descent may well gain, in log likelihood
	for _, start := range starts {
		if f.loss(nil, start) < f.lowest+reach {
			if err := f.descend(ctx, LBFGS{}, start); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// revive descends again with the inputs that the best fit has switched off, though they would help a little.
// A very long length has next to no slope, so a descent never brings it back; but the slope's sign still tells.
func (f *fitter) revive(ctx context.Context) error {
	start, revived := slices.Clone(f.best), false
	var gradient []float64
	for i, v := range f.best {
		if f.names[i] != "length" || v < f.typical[i]+math.Log(1e3) {
			continue
		}
		if gradient == nil {
			gradient = make([]float64, len(start))
			f.loss(gradient, f.best)
		}
		if gradient[i] > 0 {
			start[i], revived = f.typical[i]+math.Log(100), true
		}
	}
	if !revived {
		return nil
	}
	return f.descend(ctx, LBFGS{}, start)
}

// scaled returns x with a shift added to the logarithms of the hyperparameters of one name.
func (f *fitter) scaled(x []float64, name string, shift float64) []float64 {
	x = slices.Clone(x)
	for i := range x {
		if f.names[i] == name {
			x[i] = clamp(x[i]+shift, f.Lower[i], f.Upper[i])
		}
	}
	return x
}
