package surrogate

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/kernels"
)

// A likelihood is a model as a fit sees it.
type likelihood struct {
	// condition sets the model to the values of all hyperparameters, and returns its log likelihood.
	condition func(values []float64) (float64, error)
	// gradient follows condition, and differentiates by the logarithm of each value.
	gradient func() []float64
}

// A fitter maximizes a likelihood times priors, over the logarithms of the free hyperparameters.
type fitter struct {
	likelihood
	Problem
	hypers  []kernels.Hyper
	values  []float64
	free    []int // indexes values
	typical []float64
	names   []string

	best   []float64
	lowest float64

	// The model is conditioned on the point at, with this outcome.
	at                      []float64
	logLikelihood, logPrior float64
	err                     error
}

// fit leaves the model at the best hyperparameters that it finds, and returns their log prior.
func fit(ctx context.Context, hypers []kernels.Hyper, options Options, model likelihood) (logPrior float64, err error) {
	if options.Restarts < 0 {
		return 0, fmt.Errorf("the number of restarts is %d: it must not be negative", options.Restarts)
	}
	f := newFitter(hypers, model)
	f.best, f.lowest = f.Start, math.Inf(1)
	optimizer, starts := options.Optimizer, append([][]float64{f.Start}, f.randomStarts(options)...)
	if optimizer == nil {
		optimizer = LBFGS{}
	}
	for _, start := range starts {
		if err := f.descend(ctx, optimizer, start); err != nil {
			return 0, err
		}
	}
	if options.Optimizer == nil {
		if err := f.scout(ctx); err != nil {
			return 0, err
		}
		if err := f.revive(ctx); err != nil {
			return 0, err
		}
	}
	f.loss(nil, f.best)
	return f.logPrior, f.err
}

func newFitter(hypers []kernels.Hyper, model likelihood) *fitter {
	f := &fitter{likelihood: model, hypers: hypers}
	f.Loss = f.loss
	for _, h := range hypers {
		for i, v := range h.Values {
			if !h.Fixed {
				f.free = append(f.free, len(f.values))
				f.Lower, f.Upper = append(f.Lower, math.Log(h.Min)), append(f.Upper, math.Log(h.Max))
				f.Start = append(f.Start, math.Log(clamp(v, h.Min, h.Max)))
				f.typical = append(f.typical, math.Log(clamp(h.Typical[i], h.Min, h.Max)))
				f.names = append(f.names, h.Name)
			}
			f.values = append(f.values, v)
		}
	}
	return f
}

// descend runs the optimizer from a start, and keeps the outcome if it is the best so far.
func (f *fitter) descend(ctx context.Context, optimizer Optimizer, start []float64) error {
	if len(start) == 0 {
		return ctx.Err()
	}
	parallel.Wake()
	problem := f.Problem
	problem.Start = slices.Clone(start)
	x, err := optimizer.Minimize(ctx, problem)
	if err != nil {
		return err
	}
	if len(x) != len(start) {
		return fmt.Errorf("the optimizer returned %d values for %d hyperparameters", len(x), len(start))
	}
	if loss := f.loss(nil, x); loss < f.lowest {
		f.best, f.lowest = slices.Clone(x), loss
	}
	return nil
}

func (f *fitter) loss(gradient, x []float64) float64 {
	if f.at == nil || !slices.Equal(x, f.at) {
		f.at = append(make([]float64, 0, len(x)), x...)
		for i, index := range f.free {
			f.values[index] = math.Exp(x[i])
		}
		f.logLikelihood, f.err = f.condition(f.values)
	}
	if f.err != nil || math.IsNaN(f.logLikelihood) {
		return math.Inf(1)
	}
	byPrior, first := make([]float64, len(x)), 0
	f.logPrior = 0
	for _, h := range f.hypers {
		if h.Fixed {
			continue
		}
		end := first + len(h.Values)
		if h.Prior != nil {
			f.logPrior += h.Prior.LogDensity(byPrior[first:end], x[first:end])
		}
		first = end
	}
	if gradient != nil {
		all := f.gradient()
		for i, index := range f.free {
			gradient[i] = -all[index] - byPrior[i]
		}
	}
	return -f.logLikelihood - f.logPrior
}

func (f *fitter) randomStarts(options Options) (starts [][]float64) {
	rng := rand.New(rand.NewPCG(options.Seed, 0))
	for range options.Restarts {
		start := make([]float64, len(f.Start))
		for i, centre := range f.typical {
			start[i] = clamp(centre-0.5+1.5*rng.NormFloat64(), f.Lower[i], f.Upper[i])
		}
		starts = append(starts, start)
	}
	return starts
}
