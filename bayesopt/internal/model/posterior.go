package model

import (
	"cmp"
	"context"
	"math"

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
	timed   Data   // a sample of the results as they were measured, in their order

	// MostNoise bounds the deviation of a run, in the outcome's units. A peak that the model cannot explain is then
	// not put down to noise. It is infinite unless it is set.
	MostNoise float64
	// Drift, unless it is nil, was found in an objective and taken out of it: the model is of the latest level.
	Drift *Drift
}

const (
	// A posterior's hyperparameters are fitted on fewer settings than it is then given, as a fit costs far more.
	fittedSize, posteriorSize = 160, 640
	// Under noise every trial adds to what is known of the best, so both are larger.
	noisyFittedSize, noisyPosteriorSize = 240, 2600
	// bestPart of those settings are the best ones, and the rest an even sample.
	bestPart = 0.25
)

// FitPosterior models an outcome of a study, in the whole of its space. The kernel is nil for the default.
func FitPosterior(ctx context.Context, s *history.Snapshot, kernel kernels.Kernel, outcome int) (*Posterior, error) {
	whole := *s
	whole.Encoding = s.Encoding.Whole()
	p := NewProblem(&whole, new(DefaultConfig()), kernel)
	kept, err := keptFitsOf(&whole).get(&whole, kernel, outcome, func() (*Posterior, error) {
		return p.fitPosterior(ctx, s, outcome)
	})
	if err != nil {
		return nil, err
	}
	own := *kept
	own.problem = p // a problem serves one goroutine
	return &own, nil
}

func (p Problem) fitPosterior(ctx context.Context, s *history.Snapshot, outcome int) (*Posterior, error) {
	posterior := &Posterior{problem: p, outcome: outcome, MostNoise: math.Inf(1)}
	all := p.winsorized(outcome)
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
	err := posterior.fit(ctx, all)
	return posterior, cmp.Or(err, ctx.Err()) // a fit that was cut short may lack its drift, or some specification
}

// fit selects a model on a sample of the data, and then conditions it on a larger one.
func (p *Posterior) fit(ctx context.Context, all Data) (err error) {
	task := Task{Data: p.sampleToFit(all), Specs: p.problem.specsFor(all), Thorough: true}
	var selection Selection
	p.fitted, err = selection.Select(ctx, p.problem, task)
	p.model = p.fitted
	if err != nil || len(task.Y) == len(all.Y) {
		return err
	}
	task.Data = p.sampleToCondition(all)
	p.model, err = selection.Extend(ctx, p.problem, task)
	return err
}

// sampleToFit does not choose by noisy values, which would choose their luck.
func (p *Posterior) sampleToFit(all Data) Data {
	if all.Noisy {
		return all.subsample(noisyFittedSize, evenRest)
	}
	return all.subsample(fittedSize, p.bestMeasured(all), evenRest)
}

// sampleToCondition follows the fit, whose predictions choose among noisy trials.
func (p *Posterior) sampleToCondition(all Data) Data {
	if !all.Noisy {
		return all.subsample(posteriorSize, p.bestMeasured(all), evenRest)
	}
	predicted := p.fitted.Means(all.X)
	promising := stratum{upTo: 1 - bestPart, rank: func(k int) float64 { return p.fitted.Loss(predicted[k]) }}
	return all.subsample(noisyPosteriorSize, promising, evenRest)
}

// bestMeasured ranks the data's places by the outcome or, if that is a constraint, by the last objective.
func (p *Posterior) bestMeasured(all Data) stratum {
	rank := p.problem.rankBy(min(p.outcome, p.problem.Objectives-1))
	return stratum{upTo: bestPart, rank: func(k int) float64 { return rank(all.Trials[k]) }}
}

// Model is the fitted model, on its own scale.
func (p *Posterior) Model() *Model { return p.model }

// Size is the number of trials that the model has seen.
func (p *Posterior) Size() int { return len(p.model.Y) }
