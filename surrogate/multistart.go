package surrogate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/internal/xmath"
)

// The marginal likelihood has local optima, such as one that takes all the signal for noise (GPML, section 5.4.1).
// This file chooses the starts from which a fit descends.

const (
	// A random start is normal in the logarithms. It leans below the typical values, since the likelihood is flat
	// where lengths are long, and two deviations are a factor of 20.
	restartShift     = -0.5
	restartDeviation = 1.5

	// A start is worth a descent if its loss is within what a descent may well gain, in log likelihood:
	// baseGain, and gainPerVariable for each variable.
	baseGain        = 10
	gainPerVariable = 2

	// The scan of periods takes periodSteps to either side of the given one, which covers a factor of 4.5.
	// A step, in the logarithm, is small because the likelihood's peaks are narrow.
	periodSteps = 24
	periodStep  = 1.0 / 16

	// A value that is within this factor of a size has had its chance to get there.
	otherScaleRatio = 10

	// A length of this many typical ones has switched its input off.
	switchedOffLength = 1e3
	// A length of this many typical ones hardly changes the fit, and yet has a slope to follow.
	switchedOnLength = 100
)

// lengthFactors multiply the typical lengths to give further starts, about half a decade apart.
var lengthFactors = []float64{3, 1, 0.3, 0.1, 0.03}

// multistart descends from the given hyperparameters and from the random restarts.
// With the default optimizer, it goes on to starts that the data suggests.
func (f *fitter) multistart(ctx context.Context, options Options) error {
	optimizer := options.Optimizer
	if optimizer == nil {
		optimizer = LBFGS{}
	}
	if err := f.minimizeFrom(ctx, optimizer, f.problem.Start); err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(options.Seed, 0))
	for range options.Restarts {
		if err := f.minimizeFrom(ctx, optimizer, f.randomStart(rng)); err != nil {
			return err
		}
	}
	if options.Optimizer != nil {
		return nil
	}

	if err := f.restartFromBestPeriod(ctx); err != nil {
		return err
	}
	if err := f.restartFromOtherLengths(ctx, f.typicalStart()); err != nil {
		return err
	}
	if err := f.restartFromOtherScales(ctx); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return f.restartWithInputsSwitchedOn(ctx)
}

func (f *fitter) randomStart(rng *rand.Rand) []float64 {
	start := make([]float64, len(f.variables))
	for i, v := range f.variables {
		start[i] = f.withinBounds(i, v.typical+restartShift+restartDeviation*rng.NormFloat64())
	}
	return start
}

// restartFromBestPeriod scans the periods about the given one, and descends from the best.
func (f *fitter) restartFromBestPeriod(ctx context.Context) error {
	if !f.hasVariable("period") {
		return nil
	}
	var best []float64
	bestLoss := math.Inf(1)
	for step := -periodSteps; step <= periodSteps && ctx.Err() == nil; step++ {
		start := f.shifted(f.problem.Start, "period", float64(step)*periodStep)
		if loss := f.loss(ctx, nil, start); loss < bestLoss {
			best = start
			bestLoss = loss
		}
	}
	return f.minimizeFrom(ctx, LBFGS{}, best)
}

func (f *fitter) typicalStart() []float64 {
	start := make([]float64, len(f.variables))
	for i, v := range f.variables {
		start[i] = v.typical
	}
	return start
}

// restartFromOtherLengths descends from those multiples of a start's lengths whose loss is near the best fit's.
// With much data none is, unless that fit is wrong.
func (f *fitter) restartFromOtherLengths(ctx context.Context, start []float64) error {
	if !f.hasVariable("length") {
		return nil
	}
	for _, factor := range lengthFactors {
		if err := f.restartIfPromising(ctx, f.shifted(start, "length", math.Log(factor))); err != nil {
			return err
		}
	}
	return nil
}

func (f *fitter) restartIfPromising(ctx context.Context, start []float64) error {
	likelyGain := baseGain + gainPerVariable*float64(len(f.variables))
	if f.loss(ctx, nil, start) < f.bestLoss+likelyGain {
		return f.minimizeFrom(ctx, LBFGS{}, start)
	}
	return ctx.Err()
}

// restartFromOtherScales is for inputs that have structure at very different sizes, such as far points or distant
// clusters. The likelihood is flat between those sizes, so no descent gets from one to another.
func (f *fitter) restartFromOtherScales(ctx context.Context) error {
	starts := f.otherStarts()
	if len(starts) == 0 {
		return nil
	}
	for _, start := range starts {
		// A start's loss says little here, as its noise may be far too low. So there is a descent in any case.
		if !slices.Equal(start, f.problem.Start) {
			if err := f.minimizeFrom(ctx, LBFGS{}, start); err != nil {
				return err
			}
		}
		if err := f.restartFromOtherLengths(ctx, start); err != nil {
			return err
		}
	}

	// One input may need its narrowest size, and another its widest.
	narrowest, widest := starts[0], starts[len(starts)-1]
	for i := range f.variables {
		for _, size := range []float64{narrowest[i], widest[i]} {
			if narrowest[i] == widest[i] || math.Abs(size-f.best[i]) < math.Log(otherScaleRatio) {
				continue
			}
			start := slices.Clone(f.best)
			start[i] = size
			if err := f.restartIfPromising(ctx, start); err != nil {
				return err
			}
		}
	}
	return nil
}

// otherStarts is typicalStart for each of the hyperparameters' other guesses, from the narrowest to the widest.
func (f *fitter) otherStarts() [][]float64 {
	var starts [][]float64
	first := 0 // the hyperparameter's first variable
	for _, h := range f.hypers {
		if h.Fixed {
			continue
		}
		for guess, sizes := range h.Others {
			if guess == len(starts) {
				starts = append(starts, f.typicalStart())
			}
			for i, size := range sizes {
				starts[guess][first+i] = f.withinBounds(first+i, math.Log(size))
			}
		}
		first += len(h.Values)
	}
	return starts
}

// restartWithInputsSwitchedOn descends again with the inputs that the best fit has switched off, though they would
// help a little. A very long length has next to no slope, so a descent never brings it back.
// The slope's sign still tells whether it should.
func (f *fitter) restartWithInputsSwitchedOn(ctx context.Context) error {
	switchedOff := f.switchedOffLengths()
	if len(switchedOff) == 0 {
		return nil
	}
	gradient := make([]float64, len(f.best))
	f.loss(ctx, gradient, f.best)

	start := slices.Clone(f.best)
	changed := false
	for _, i := range switchedOff {
		if gradient[i] > 0 { // a shorter length would lower the loss
			start[i] = f.variables[i].typical + math.Log(switchedOnLength)
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return f.minimizeFrom(ctx, LBFGS{}, start)
}

// switchedOffLengths lists the variables that are lengths, and have switched their inputs off in the best fit.
func (f *fitter) switchedOffLengths() []int {
	var indexes []int
	for i, v := range f.variables {
		if v.name == "length" && f.best[i] >= v.typical+math.Log(switchedOffLength) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (f *fitter) hasVariable(name string) bool {
	return slices.ContainsFunc(f.variables, func(v variable) bool { return v.name == name })
}

// shifted returns x with a shift added to the variables of one name.
func (f *fitter) shifted(x []float64, name string, shift float64) []float64 {
	x = slices.Clone(x)
	for i, v := range f.variables {
		if v.name == name {
			x[i] = f.withinBounds(i, x[i]+shift)
		}
	}
	return x
}

// withinBounds moves a value of variable i into its bounds.
func (f *fitter) withinBounds(i int, value float64) float64 {
	return xmath.Clamp(value, f.problem.Lower[i], f.problem.Upper[i])
}
