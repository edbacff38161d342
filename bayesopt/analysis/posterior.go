package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/kernels"
)

// firstObjective is the index of the outcome by which trials are recommended.
const firstObjective = 0

// An Estimate is the model's belief about a metric's true value, with a 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// A posterior is the model of one outcome of a study.
type posterior struct {
	*model.Posterior
	outcome history.OutcomeSpec
	lowest  float64 // of the metric's values
}

func (s *analyzer) fit(ctx context.Context, kernel kernels.Kernel) (*posterior, error) {
	outcome, noise := s.outcome, s.noise
	study := withSettledNoise(s.study, outcome, noise.Kind)
	fitted, err := model.FitPosterior(ctx, study, kernel, outcome)
	if err != nil {
		return nil, err
	}
	if noise.Repeats > 0 && noise.Deviation > 0 {
		const risk = 0.05 // that the deviation is above its bound
		degrees := float64(noise.Repeats)
		fitted.MostNoise = noise.Deviation * math.Sqrt(degrees/distuv.ChiSquared{K: degrees}.Quantile(risk))
	}
	p := &posterior{Posterior: fitted, outcome: study.Outcomes[outcome], lowest: math.Inf(1)}
	for _, observation := range study.Observations {
		if observation.Has(outcome) {
			p.lowest = min(p.lowest, p.outcome.ToMetric(observation.Modelled(outcome, p.outcome)))
		}
	}
	return p, nil
}

// withSettledNoise gives a study in which what was measured of an outcome's noise stands as declared.
func withSettledNoise(study *history.Snapshot, outcome int, kind NoiseKind) *history.Snapshot {
	settled := *study
	settled.Outcomes = slices.Clone(study.Outcomes)
	settled.Outcomes[outcome].Noisy = kind == Noisy
	settled.Outcomes[outcome].Exact = kind == Exact
	return &settled
}

// metricAt estimates the metric at encoded settings.
func (p *posterior) metricAt(settings [][]float64) []Estimate {
	estimates := make([]Estimate, len(settings))
	for i, estimate := range p.Estimates(settings) {
		estimates[i] = p.asMetric(estimate)
	}
	return estimates
}

// asMetric turns an estimate of the outcome into one of its metric.
func (p *posterior) asMetric(e model.Estimate) Estimate {
	convert := func(outcome float64) float64 {
		value := p.outcome.ToMetric(outcome)
		if 0 < p.lowest && value < p.lowest { // what has always been positive only approaches zero
			value = p.lowest / (2 - value/p.lowest)
		}
		return min(max(value, -math.MaxFloat64), math.MaxFloat64) // JSON has no infinity
	}
	low, high := convert(e.Low), convert(e.High)
	return Estimate{Value: convert(e.Value), Low: min(low, high), High: max(low, high)}
}
