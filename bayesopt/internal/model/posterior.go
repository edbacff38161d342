package model

import (
	"context"
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/kernels"
)

// A Posterior is the model of an outcome that is shown to people. Unlike the search's, it is fitted
// to the end, is not pessimistic, and cares for the whole space.
type Posterior struct {
	problem Problem
	outcome int
	model   *Model
	fitted  *Model // on the trials that the hyperparameters were fitted to
}

// An Estimate is a median and a 95% interval, in the outcome's units.
type Estimate struct{ Value, Low, High float64 }

// Tail is the normal deviate of a 95% interval.
const Tail = 1.959964

const (
	// A posterior's hyperparameters are fitted on fewer trials than it is then given, as a fit costs far more.
	fittedSize, posteriorSize = 160, 640
	// bestPart of those trials are the best ones, and the rest an even sample.
	bestPart = 0.25
)

// FitPosterior models an outcome of a study. The kernel is nil for the default.
func FitPosterior(ctx context.Context, s *history.Snapshot, kernel kernels.Kernel, outcome int) (*Posterior, error) {
	p := NewProblem(s, new(DefaultConfig()), kernel)
	all := p.All()
	task := Task{Data: p.overview(all, outcome, fittedSize), Specs: p.Specs(), Thorough: true}
	if !task.Varies() {
		return nil, ErrTooFew
	}
	var selection Selection
	fitted, err := selection.Select(ctx, p, task)
	if err != nil {
		return nil, err
	}
	posterior := &Posterior{problem: p, outcome: outcome, model: fitted, fitted: fitted}
	task.Data = p.overview(all, outcome, posteriorSize)
	if len(task.Y) > len(fitted.Y) {
		if slices.Contains(task.AtLeast, true) {
			task.Data, err = p.imputed(ctx, task, task.Specs[selection.Winner], selection.Logs[selection.Winner])
		}
		if err != nil {
			return nil, err
		}
		posterior.model, err = p.fit(ctx, task, task.Specs[selection.Winner], &selection.Logs[selection.Winner], 0)
	}
	return posterior, err
}

// overview gathers an outcome of about size trials from all over the history.
func (p Problem) overview(all Window, outcome, size int) Data {
	w := all
	w.Done = blend(all.Done, size, share{bestPart, p.merit(min(outcome, p.Objectives-1))}, rest)
	d := p.Data(w.Done, outcome)
	if !d.Varies() { // the few that differ may have been left out
		w.Done = p.withExtremes(w.Done, all.Done, outcome)
		d = p.Data(w.Done, outcome)
	}
	inliers := p.Data(p.WithoutOutliers(w).Done, outcome).Y
	if len(inliers) < len(d.Y) && p.Outcomes[outcome].Role == history.Minimized {
		// Outliers stay in as just clearly bad, so that the model does not call their settings good.
		lowest, highest := slices.Min(inliers), slices.Max(inliers)
		for i, y := range d.Y {
			d.Y[i] = min(y, highest+(highest-lowest))
		}
	}
	return d
}

// withExtremes adds the trials that have an outcome's lowest and highest value to those chosen.
func (p Problem) withExtremes(chosen, all []int, outcome int) []int {
	d := p.Data(all, outcome)
	if !d.Varies() {
		return chosen
	}
	joined := append(slices.Clone(chosen), d.Trials[floats.MinIdx(d.Y)], d.Trials[floats.MaxIdx(d.Y)])
	slices.Sort(joined)
	return slices.Compact(joined)
}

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
	for i := range us {
		estimates[i] = p.estimate(means[i], stds[i])
	}
	return estimates
}

// Surest returns the one of some trials with the lowest mean plus half a deviation.
func (p *Posterior) Surest(trials []int) (int, Estimate) {
	// A model can be wrong about a trial, so only the better half by measurement comes into question.
	measured := func(i int) float64 { return p.problem.Observations[i].Outcomes[p.outcome] }
	trials = Least(trials, min((len(trials)+1)/2, 2*posteriorSize), measured)
	means, stds := p.predict(p.problem.Settings(trials))
	best := 0
	for k := range trials {
		if means[k]+stds[k]/2 < means[best]+stds[best]/2 {
			best = k
		}
	}
	return trials[best], p.estimate(means[best], stds[best])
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
