package analysis

// This file has the words that go with the analysis of a metric.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/internal/numeral"
)

// notes takes what the anchor is, such as "the recommendation".
func (s *analyzer) notes(m MetricAnalysis, role string) []string {
	fitted := s.usableModel()
	if fitted == nil {
		return []string{s.whyNoModel()}
	}
	var notes []string
	if len(m.Effects) > 0 {
		notes = append(notes, fmt.Sprintf("The effects vary the setting of trial %d, %s.", m.Anchor, role))
		notes = append(notes, s.tiesNote()...)
	}
	notes = append(notes, s.lostInNoise(m)...)
	if len(s.spec().Workloads) > 1 {
		notes = append(notes, fmt.Sprintf("The model is of %s on each trial's worst workload.", m.Metric))
	}
	if m.Drift != nil {
		notes = append(notes, "The results drift with time, and the estimates are of the latest level.")
	}
	if results := len(s.results()); fitted.Size() < results {
		notes = append(notes, fmt.Sprintf("The model has %d values for the %d results: "+
			"the repeats of a setting count as one, and of very many settings it takes a sample.",
			fitted.Size(), results))
	}
	return notes
}

// results indexes the trials that have the outcome.
func (s *analyzer) results() []int {
	var having []int
	for i, observation := range s.study.Observations {
		if observation.Has(s.outcome) {
			having = append(having, i)
		}
	}
	return having
}

func (s *analyzer) whyNoModel() string {
	metric, results := s.spec().Metric, s.results()
	differs := func(i int) bool { return s.measured(i) != s.measured(results[0]) }
	switch _, err := s.fitted(); {
	case len(results) > 1 && !slices.ContainsFunc(results, differs):
		return fmt.Sprintf("All %d results have the same %s, %s, so no parameter has shown an effect on it.",
			len(results), metric, numeral.Measured(s.measured(results[0])))
	case err != nil && !errors.Is(err, ErrTooFew):
		return fmt.Sprintf("No model of %s could be fitted: %v.", metric, err)
	default:
		return fmt.Sprintf("There are too few results to analyze %s: it takes those of %d different settings.",
			metric, leastToAnalyze)
	}
}

func (s *analyzer) tiesNote() []string {
	var tied []string
	for k, dim := range s.study.Encoding.Region().Dims {
		if dim.Tied {
			tied = append(tied, s.study.Encoding.Axes[k].Name)
		}
	}
	if len(tied) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("As one share moves (%s), the other shares give way, so that the rules still hold. "+
		"Its effect includes theirs, and values that they cannot make up for are left out.", strings.Join(tied, ", "))}
}

// lostInNoise names the parameters that vary, and yet have no importance.
func (s *analyzer) lostInNoise(m MetricAnalysis) []string {
	if len(m.Importances) == 0 {
		const text = "No parameter has yet shown an effect on %s that stands out from the scatter of the results."
		return []string{fmt.Sprintf(text, m.Metric)}
	}
	var lost []string
	for _, axis := range s.study.Encoding.Axes {
		isRanked := slices.ContainsFunc(m.Importances, func(i Importance) bool { return i.Param == axis.Name })
		if !isRanked && axis.Dim().Levels != 1 {
			lost = append(lost, axis.Name)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return []string{"Left out, as no effect stands out from the noise: " + strings.Join(lost, ", ") + "."}
}
