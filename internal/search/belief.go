package search

import (
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// A Belief is the model of an outcome that is shown to people. Unlike the search's, it is fitted
// to the end, is not pessimistic, and cares for the whole space.
type Belief struct {
	*model
	problem Problem
	small   *model // on the trials that the hyperparameters were fitted to
}

// An Estimate is a median and a 95% interval, in the outcome's units.
type Estimate struct{ Value, Low, High float64 }

const (
	// A belief's hyperparameters are fitted on fewer trials than it is then given.
	fittedSize, beliefSize = 160, 640
	// tail is the normal deviate of a 95% interval.
	tail = 1.959964
)

// Believe models an outcome.
func (p Problem) Believe(ctx context.Context, outcome int) (*Belief, error) {
	entryOf := func(size int) entry {
		w := p.window(-1, math.MaxInt)
		w.done = blend(w.done, size, share{0.25, p.merit(min(outcome, p.Objectives-1))}, share{1, scatter})
		return entry{sample: p.sample(p.tame(w).done, outcome), forms: p.forms(), optimized: true, thorough: true}
	}
	e, c := entryOf(fittedSize), contest{}
	if !e.varies() {
		return nil, ErrTooFew
	}
	models, err := c.run(ctx, p, e)
	if err != nil {
		return nil, err
	}
	b := &Belief{model: models[0], problem: p}
	if whole := entryOf(beliefSize); len(whole.y) > len(e.y) {
		b.model, err = p.fit(ctx, whole, e.forms[c.Champion], &c.Logs[c.Champion], 0, false)
	}
	b.small = models[0]
	return b, err
}

// Size is the number of trials that the model has seen.
func (b *Belief) Size() int { return len(b.y) }

func (b *Belief) estimate(mean, std float64) Estimate {
	return Estimate{b.warp.invert(mean), b.warp.invert(mean - tail*std), b.warp.invert(mean + tail*std)}
}

func (b *Belief) predict(us [][]float64) (means, stds []float64) {
	means, stds = make([]float64, len(us)), make([]float64, len(us))
	b.PredictTo(means, stds, b.problem.Space.features(us))
	return means, stds
}

// Estimates gives the outcome's true value at settings.
func (b *Belief) Estimates(us [][]float64) []Estimate {
	means, stds := b.predict(us)
	estimates := make([]Estimate, len(us))
	for i := range us {
		estimates[i] = b.estimate(means[i], stds[i])
	}
	return estimates
}

// Surest returns the one of some trials that the model is surest is good.
func (b *Belief) Surest(trials []int) (int, Estimate) {
	trials = least(trials, 2*beliefSize, func(i int) float64 { return b.problem.History[i].Outcomes[0] })
	means, stds := b.predict(b.problem.settings(trials))
	best := 0
	for k := range trials {
		if means[k]+stds[k]/2 < means[best]+stds[best]/2 {
			best = k
		}
	}
	return trials[best], b.estimate(means[best], stds[best])
}

// LeftOut yields each trial's index, and its measurement as the other trials predict it.
func (b *Belief) LeftOut() iter.Seq2[int, Estimate] {
	return func(yield func(int, Estimate) bool) {
		means, stds := b.LeaveOneOut()
		for k, i := range b.trials {
			if !yield(i, b.estimate(means[k], stds[k])) {
				return
			}
		}
	}
}

// Noise is the standard deviation of a measurement at a setting.
func (b *Belief) Noise(u []float64) float64 {
	means, _ := b.predict([][]float64{u})
	variance, told := b.NoiseVariance(), 0.0
	for _, stdErr := range b.stdErrs {
		told += stdErr / float64(len(b.y))
	}
	return math.Hypot(told, b.warp.invert(means[0]+math.Sqrt(variance)/2)-b.warp.invert(means[0]-math.Sqrt(variance)/2))
}

// Noisy reports whether the same setting gives other values each time. A fitted noise is no proof, as it also
// soaks up a function's roughness. The two differ only between trials that lie close together, so
// this asks whether noise explains the trials clearly better than a rough function does.
func (b *Belief) Noisy(ctx context.Context) bool {
	m, history := b.small, b.problem.History
	seen := map[string]float64{}
	for k, i := range b.trials {
		setting := fmt.Sprint(history[i].X)
		if y, repeated := seen[setting]; !history[i].Partial && (b.stdErrs[k] > 0 || repeated && y != b.y[k]) {
			return true
		}
		if !history[i].Partial {
			seen[setting] = b.y[k]
		}
	}
	noise := m.NoiseVariance()
	if noise < 1e-6 {
		return false
	}
	hypers := m.Kernel().Hypers()
	for i := range hypers {
		hypers[i].Fixed = true
	}
	variances := make([]float64, len(m.y))
	for i, stdErr := range m.stdErrs {
		variances[i] = math.Pow(m.warp.stretch(m.y[i], stdErr), 2)
	}
	fit := func(noise surrogate.Noise) float64 {
		rough := kernels.Product(kernels.Constant(m.NoiseVariance()), kernels.Bounded(kernels.Matern12(0.1), "length", knob("rough", 0.02), 1))
		gp, err := surrogate.Fit(ctx, m.x, m.warp.all(m.y), surrogate.Options{
			Kernel: kernels.Sum(m.Kernel().With(hypers), rough), Noise: noise.Plus(variances), Raw: true, Optimizer: surrogate.LBFGS{Evaluations: 12, Tolerance: 0.05},
		})
		if err != nil {
			return math.Inf(-1)
		}
		return gp.LogMarginalLikelihood()
	}
	return fit(surrogate.LearnedNoise(noise)) > fit(surrogate.FixedNoise(1e-9))+knob("bf", 1.5)
}
