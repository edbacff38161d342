package analysis

import (
	"context"
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// A MetricAnalysis is what a model shows of an objective or a constrained metric, in the metric's own units and sign.
// The fields that an Analysis has too mean the same as there.
type MetricAnalysis struct {
	Metric string
	// Anchor is the number of the trial whose setting the Effects and the Contour vary, or 0 without a model.
	// It is the recommendation or, for a further objective, the front's best in that.
	// With context parameters it is the best of the latest context.
	Anchor int

	Importances []Importance
	Effects     []Effect
	Contour     *Contour

	Checks    []Check
	Agreement float64
	// Trust says in words what the Checks show.
	Trust string
	// Noise is the standard deviation of a measurement at the Anchor, or 0 if none was found.
	Noise float64
	// Drift is only looked for in objectives.
	Drift *Drift

	// Notes say why the Anchor was chosen, and what is left out and why.
	Notes []string
}

// AnalyzeMetrics is Analyze, and also analyzes each objective, and then each further metric that has a constraint.
// It costs about as much for each of them as Analyze does.
func AnalyzeMetrics(
	ctx context.Context, study *history.Snapshot, kernel kernels.Kernel,
) (Analysis, []MetricAnalysis, error) {
	first := newAnalyzer(ctx, study, kernel, firstObjective)
	a, ofFirst := analyze(ctx, first)
	all := []MetricAnalysis{first.complete(ofFirst, a)}
	for _, metric := range study.Definition.Metrics()[1:] {
		further := newAnalyzer(ctx, study, kernel, outcomeOf(study, metric))
		all = append(all, further.complete(further.assess(ctx), a))
	}
	return a, all, ctx.Err()
}

// complete adds to an assessment what it still lacks.
func (s *analyzer) complete(m MetricAnalysis, a Analysis) MetricAnalysis {
	if len(measuredTrials(s.study)) == 0 {
		return MetricAnalysis{Metric: s.spec().Metric, Notes: []string{"No trial has a complete result yet."}}
	}
	anchor, role := s.anchor(a)
	if m.Anchor == 0 {
		s.vary(&m, anchor)
	}
	m.Metric = s.spec().Metric
	m.Trust = trust(m.Checks, m.Agreement)
	m.Notes = s.notes(m, role)
	return m
}

// anchor chooses the index of the trial to vary, and says what that trial is. Some trial must have been measured.
func (s *analyzer) anchor(a Analysis) (index int, role string) {
	objective := s.study.Outcomes[s.objective()].Metric
	switch {
	case len(a.Context) > 0:
		return s.bestOfLatestContext()
	case !a.Feasible:
		return a.Best.Number - 1, "the nearest to keeping the constraints"
	case len(s.study.Definition.Objectives) == 1:
		return a.Best.Number - 1, "the recommendation"
	case s.objective() == firstObjective:
		return a.Best.Number - 1, "the front's choice for " + objective
	default:
		feasible, _ := gatherEvidence(s.study).candidates() // there is no error, as one is recommended
		return s.bestOf(undominated(s.study, feasible)), "the front's best in " + objective
	}
}

func (s *analyzer) bestOfLatestContext() (index int, role string) {
	study := s.study
	trials := measuredTrials(study)
	latest := study.Trials[trials[len(trials)-1]].Point
	isAlike := func(i int) bool { return study.Encoding.IsInContext(study.Trials[i].Point, latest) }
	alike := xslices.Filter(trials, isAlike)

	var values []string
	for _, axis := range study.Encoding.Axes {
		if value, isActive := latest[axis.Name]; isActive && axis.Context {
			values = append(values, axis.Name+"="+axis.Format(value))
		}
	}
	role = "the only result"
	if len(alike) > 1 {
		role = fmt.Sprintf("the best in %s of the %d results", study.Outcomes[s.objective()].Metric, len(alike))
	}
	return s.bestOf(alike), fmt.Sprintf("%s in the latest context (%s)", role, strings.Join(values, ", "))
}
