package model

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// A Posterior is the model of an outcome that is shown to people. Unlike the search's, it is fitted
// to the end, is not pessimistic, and cares for the whole space.
type Posterior struct {
	problem Problem
	outcome int
	model   *Model
	fitted  *Model // on the trials that the hyperparameters were fitted to
	timed   Data   // a sample of the results as they were measured, in their order

	// MostNoise bounds the deviation of a run, in the outcome's units. A peak that the model cannot explain is then
	// not put down to noise. It is infinite unless it is set.
	MostNoise float64
	// Drift, unless it is nil, was found in an objective and taken out of it: the model is of the latest level.
	Drift *Drift
}

// An Estimate is a median and a 95% interval, in the outcome's units.
type Estimate struct{ Value, Low, High float64 }

// Tail is the normal deviate of a 95% interval.
const Tail = 1.959964

const (
	// A posterior's hyperparameters are fitted on fewer settings than it is then given, as a fit costs far more.
	fittedSize, posteriorSize = 160, 640
	// Under noise every trial adds to what is known of the best, so both are larger.
	noisyFittedSize, noisyPosteriorSize = 240, 2600
	// bestPart of those settings are the best ones, and the rest an even sample.
	bestPart = 0.25
)

// FitPosterior models an outcome of a study. The kernel is nil for the default.
func FitPosterior(ctx context.Context, s *history.Snapshot, kernel kernels.Kernel, outcome int) (*Posterior, error) {
	p := NewProblem(s, new(DefaultConfig()), kernel)
	posterior := &Posterior{problem: p, outcome: outcome, MostNoise: math.Inf(1)}
	all := p.tamed(outcome)
	if spec := s.Outcomes[outcome]; spec.Role == history.Minimized && !spec.Exact {
		posterior.timed = p.timed(s.Trials, all)
		posterior.Drift = p.findDrift(ctx, posterior.timed)
	}
	if posterior.Drift != nil {
		posterior.Drift.remove(s.Trials, all)
	}
	all = p.pooled(all)
	if !all.Varies() {
		return nil, ErrTooFew
	}

	// To choose trials by noisy values would choose their luck, so those are chosen by what the others predict.
	merit := p.merit(min(outcome, p.Objectives-1))
	best := share{upTo: bestPart, rank: func(k int) float64 { return merit(all.Trials[k]) }}
	task := Task{Data: all.overview(fittedSize, best, rest), Specs: p.SpecsFor(all), Thorough: true}
	if all.Noisy {
		task.Data = all.overview(noisyFittedSize, rest)
	}
	var selection Selection
	var err error
	posterior.fitted, err = selection.Select(ctx, p, task)
	posterior.model = posterior.fitted
	if err != nil || len(task.Y) == len(all.Y) {
		return posterior, err
	}
	task.Data = all.overview(posteriorSize, best, rest)
	if all.Noisy {
		predicted := posterior.fitted.Means(all.X)
		promising := share{upTo: 1 - bestPart, rank: func(k int) float64 { return posterior.fitted.Loss(predicted[k]) }}
		task.Data = all.overview(noisyPosteriorSize, promising, rest)
	}
	posterior.model, err = selection.Extend(ctx, p, task)
	return posterior, err
}

// tamed gathers an outcome of all the trials. Outliers stay in as just clearly bad, so that the model does not call
// their settings good.
func (p Problem) tamed(outcome int) Data {
	w := p.All()
	d := p.Data(w.Done, outcome)
	inliers := p.WithoutOutliers(w).Done
	if len(inliers) == len(w.Done) || p.Outcomes[outcome].Role != history.Minimized {
		return d
	}
	usual := p.Data(inliers, outcome).Y
	lowest, highest := slices.Min(usual), slices.Max(usual)
	for i, y := range d.Y {
		d.Y[i] = min(y, highest+(highest-lowest))
		if d.Match != nil {
			d.Y[i] = max(d.Y[i], lowest-(highest-lowest))
		}
	}
	return d
}

// overview chooses about size of the data's places, by shares that rank those.
func (d Data) overview(size int, shares ...share) Data {
	places := blend(xslices.Indexes(len(d.Y)), size, shares...)
	if !d.pick(places).Varies() { // the few that differ were left out
		places = append(places, floats.MinIdx(d.Y), floats.MaxIdx(d.Y))
		slices.Sort(places)
	}
	return d.pick(slices.Compact(places))
}

// Model is the fitted model, on its own scale.
func (p *Posterior) Model() *Model { return p.model }

// Size is the number of trials that the model has seen.
func (p *Posterior) Size() int { return len(p.model.Y) }

func (p *Posterior) estimate(mean, std float64) Estimate {
	warp := p.model.Warp
	return Estimate{Value: warp.Invert(mean), Low: warp.Invert(mean - Tail*std), High: warp.Invert(mean + Tail*std)}
}

func (p *Posterior) predict(us [][]float64) (means, stds []float64) {
	means, stds = make([]float64, len(us)), make([]float64, len(us))
	p.model.PredictTo(means, stds, p.problem.Embed(us))
	return means, stds
}

// Estimates gives the outcome's true value at settings.
func (p *Posterior) Estimates(us [][]float64) []Estimate {
	means, stds := p.predict(us)
	estimates := make([]Estimate, len(us))
	widening := p.widening()
	for i := range us {
		estimates[i] = p.estimate(means[i], widening*stds[i])
	}
	return estimates
}

// LeftOut yields each trial's index, and its measurement as the other trials predict it.
func (p *Posterior) LeftOut() iter.Seq2[int, Estimate] {
	return func(yield func(int, Estimate) bool) {
		means, stds := p.model.LeaveOneOut()
		for k, i := range p.model.Trials {
			if !yield(i, p.estimate(means[k], stds[k])) {
				return
			}
		}
	}
}
