package surrogate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/kernels"
)

// A trainable is a model as a fit sees it: a regression, or one class of a classifier.
type trainable interface {
	// conditionWith sets the model to the values of all hyperparameters.
	conditionWith(ctx context.Context, values []float64) (logLikelihood float64, err error)
	// likelihoodGradient follows conditionWith, and differentiates by the logarithm of each value.
	// inverse is scratch space. Once ctx has ended, neither method's result means anything.
	likelihoodGradient(ctx context.Context, inverse *linalg.Inverse) []float64
}

// A fitter maximizes a model's marginal likelihood times its priors (GPML, section 5.4.1).
// Its variables are the logarithms of the hyperparameters' values that are not fixed.
type fitter struct {
	model   trainable
	inverse *linalg.Inverse
	hypers  []kernels.Hyper
	values  []float64 // of all hyperparameters, fixed ones included

	problem   Problem
	variables []variable

	last     evaluation // what the model is now conditioned on
	best     []float64
	bestLoss float64
}

// A variable describes one coordinate of a fit's Problem.
type variable struct {
	name    string  // of its hyperparameter
	index   int     // into fitter.values
	typical float64 // the logarithm of the size that the data suggests
}

// An evaluation is the outcome of conditioning the model at the point x.
type evaluation struct {
	x             []float64 // nil before the first
	logLikelihood float64
	logPrior      float64
	err           error
}

// fit leaves the model at the best hyperparameters that it finds, and returns their log prior.
// inverse is scratch space.
func fit(
	ctx context.Context, model trainable, hypers []kernels.Hyper, options Options, inverse *linalg.Inverse,
) (logPrior float64, err error) {
	f := newFitter(model, hypers, inverse)
	if err := f.multistart(ctx, options); err != nil {
		return 0, err
	}
	err = f.conditionAtBest(ctx)
	return f.last.logPrior, err
}

// conditionAtBest leaves the model at the best hyperparameters so far.
func (f *fitter) conditionAtBest(ctx context.Context) error {
	f.loss(ctx, nil, f.best)
	return cmp.Or(ctx.Err(), f.last.err)
}

func newFitter(model trainable, hypers []kernels.Hyper, inverse *linalg.Inverse) *fitter {
	f := &fitter{model: model, inverse: inverse, hypers: hypers, bestLoss: math.Inf(1)}
	for _, h := range hypers {
		for i, v := range h.Values {
			if !h.Fixed {
				f.addVariable(h, i, len(f.values))
			}
			f.values = append(f.values, v)
		}
	}
	f.best = f.problem.Start
	return f
}

// addVariable frees value i of h, which has the given index among all values.
func (f *fitter) addVariable(h kernels.Hyper, i, index int) {
	start := xmath.Clamp(h.Values[i], h.Min, h.Max)
	f.problem.Start = append(f.problem.Start, math.Log(start))
	f.problem.Lower = append(f.problem.Lower, math.Log(h.Min))
	f.problem.Upper = append(f.problem.Upper, math.Log(h.Max))

	typical := xmath.Clamp(h.Typical[i], h.Min, h.Max)
	f.variables = append(f.variables, variable{name: h.Name, index: index, typical: math.Log(typical)})
}

// minimizeFrom runs the optimizer from a start, and keeps the outcome if it is the best so far.
func (f *fitter) minimizeFrom(ctx context.Context, optimizer Optimizer, start []float64) error {
	if len(start) == 0 {
		return ctx.Err()
	}
	parallel.Wake()
	problem := f.problem
	problem.Loss = func(gradient, x []float64) float64 { return f.loss(ctx, gradient, x) }
	problem.Start = slices.Clone(start)
	x, err := optimizer.Minimize(ctx, problem)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if len(x) != len(start) {
		return fmt.Errorf("the optimizer returned %d values for %d hyperparameters", len(x), len(start))
	}
	if loss := f.loss(ctx, nil, x); loss < f.bestLoss {
		f.best = slices.Clone(x)
		f.bestLoss = loss
	}
	return nil
}

// loss is Problem.Loss.
func (f *fitter) loss(ctx context.Context, gradient, x []float64) float64 {
	f.conditionAt(ctx, x)
	if ctx.Err() != nil || f.last.err != nil || math.IsNaN(f.last.logLikelihood) {
		return math.Inf(1)
	}
	priorGradient := make([]float64, len(x))
	f.last.logPrior = f.logPrior(priorGradient, x)
	if gradient != nil {
		likelihoodGradient := f.model.likelihoodGradient(ctx, f.inverse)
		if ctx.Err() != nil {
			return math.Inf(1)
		}
		for i, v := range f.variables {
			gradient[i] = -likelihoodGradient[v.index] - priorGradient[i]
		}
	}
	return -f.last.logLikelihood - f.last.logPrior
}

// conditionAt conditions the model at x, unless it is there already.
func (f *fitter) conditionAt(ctx context.Context, x []float64) {
	if f.last.x != nil && slices.Equal(x, f.last.x) {
		return
	}
	f.last.x = make([]float64, len(x)) // not nil, even if there are no variables
	copy(f.last.x, x)
	for i, v := range f.variables {
		f.values[v.index] = math.Exp(x[i])
	}
	f.last.logLikelihood, f.last.err = f.model.conditionWith(ctx, f.values)
}

// logPrior adds up the log densities of the priors at x, and adds their gradient to gradient.
func (f *fitter) logPrior(gradient, x []float64) float64 {
	sum := 0.0
	first := 0
	for _, h := range f.hypers {
		if h.Fixed {
			continue
		}
		end := first + len(h.Values)
		if h.Prior != nil {
			sum += h.Prior.LogDensity(gradient[first:end], x[first:end])
		}
		first = end
	}
	return sum
}
