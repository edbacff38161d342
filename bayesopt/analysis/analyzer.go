package analysis

import (
	"context"
	"slices"
	"sync"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// An analyzer is for one outcome of a study, and keeps what is costly to know of it.
type analyzer struct {
	study   *history.Snapshot
	outcome int
	noise   Noise
	fitted  func() (*posterior, error) // it fits when it is first called
}

func newAnalyzer(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel, outcome int) *analyzer {
	s := &analyzer{study: study, outcome: outcome, noise: noiseOf(study, outcome)}
	s.fitted = sync.OnceValues(func() (*posterior, error) { return s.fit(ctx, kernel) })
	return s
}

// outcomeOf is the first outcome of a metric: the objective, if it also has a constraint.
func outcomeOf(study *history.Snapshot, metric string) int {
	return slices.IndexFunc(study.Outcomes, func(o history.OutcomeSpec) bool { return o.Metric == metric })
}

func (s *analyzer) spec() history.OutcomeSpec { return s.study.Outcomes[s.outcome] }

// measured is the metric's value in a trial: on the worst workload, if it is judged on each.
func (s *analyzer) measured(trial int) float64 {
	spec := s.spec()
	if len(spec.Workloads) > 0 {
		return spec.ToMetric(s.study.Observations[trial].Modelled(s.outcome, spec))
	}
	return s.study.Trials[trial].Metrics[spec.Metric]
}

// objective is the outcome that tells which trials are good. A constraint does not, so for one it is the first.
func (s *analyzer) objective() int {
	if s.spec().Role == history.Bounded {
		return firstObjective
	}
	return s.outcome
}

// bestOf prefers the trials that could be recommended.
func (s *analyzer) bestOf(trials []int) int {
	eligible := xslices.Filter(trials, func(i int) bool { return s.study.Observations[i].Eligible() })
	if len(eligible) > 0 {
		trials = eligible
	}
	return argmin(trials, func(i int) float64 { return s.study.Observations[i].Outcomes[s.objective()] })
}

// leastToAnalyze is the fewest results from which importances would be more than the prior's.
const leastToAnalyze = 6

// usableModel is nil if there is none, or if it has seen too little.
func (s *analyzer) usableModel() *posterior {
	fitted, err := s.fitted()
	if err != nil || fitted.Size() < leastToAnalyze {
		return nil
	}
	return fitted
}

// assess tells what holds all over the space: what matters, and how well the model predicts.
func (s *analyzer) assess(ctx context.Context) MetricAnalysis {
	fitted := s.usableModel()
	if fitted == nil {
		return MetricAnalysis{}
	}
	checks := s.crossValidate(fitted)
	return MetricAnalysis{
		Importances: s.significant(ctx, fitted),
		Checks:      checks,
		Agreement:   rankCorrelation(checks),
		Drift:       fitted.drift(),
	}
}

// significant gives the importances that stand out from the noise and the drift.
func (s *analyzer) significant(ctx context.Context, fitted *posterior) []Importance {
	if s.noise.Kind != Exact && !fitted.HasSignal(ctx) {
		return nil
	}
	all := importances(s.study, fitted)
	if s.noise.Kind != Noisy && fitted.Drift == nil {
		return all
	}
	least := fitted.LeastImportance()
	return slices.DeleteFunc(all, func(i Importance) bool { return i.Total < least })
}

// vary adds to an assessment what holds about the trial at an index.
func (s *analyzer) vary(m *MetricAnalysis, anchor int) {
	fitted := s.usableModel()
	if fitted == nil {
		return
	}
	m.Anchor = anchor + 1
	if s.noise.Kind == Noisy {
		m.Noise = fitted.Noise(s.study.Observations[anchor].X)
	}
	m.Effects = s.effects(fitted, anchor, m.Importances)
	m.Contour = contour(s.study, fitted, anchor, m.Importances)
}
