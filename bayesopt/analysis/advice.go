package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
)

// Advice is a finding that a user might act on.
type Advice struct {
	Kind  AdviceKind `json:"kind"`
	Param string     `json:"param,omitempty"`
	Text  string     `json:"text"`
}

// An AdviceKind names a finding.
type AdviceKind string

// The findings.
const (
	OnBound         AdviceKind = "bound"        // the best value of a parameter that matters is at an end of its range
	BetterOutside   AdviceKind = "outside"      // a better trial lies outside today's space
	NoiseExceeds    AdviceKind = "noise"        // the noise exceeds the gain
	Converged       AdviceKind = "converged"    // further trials look unlikely to help
	FailuresCluster AdviceKind = "failures"     // trials fail in one region
	Flat            AdviceKind = "flat"         // every trial gave the same value
	Drifting        AdviceKind = "drift"        // the results move with time
	Inconclusive    AdviceKind = "inconclusive" // no parameter's effect stands out from the noise
	PoorModel       AdviceKind = "model"        // the model does not predict the trials
)

func advise(study *history.Snapshot, a Analysis) []Advice {
	// With several objectives, the best in the first says little of how the search is going.
	if !a.Feasible || len(study.Definition.Objectives) > 1 {
		return slices.Concat(drifting(study, a.Drift), poorModel(a), failureCluster(study))
	}
	results := traceOf(study)
	if flat := results.flat(); flat != nil {
		return slices.Concat(failureCluster(study), flat)
	}
	return slices.Concat(
		drifting(study, a.Drift),
		inconclusive(a),
		onBounds(study, a),
		betterOutside(study, a.Best),
		results.stalled(a),
		poorModel(a),
		failureCluster(study),
	)
}

func inconclusive(a Analysis) []Advice {
	if len(a.Checks) == 0 || len(a.Importances) > 0 {
		return nil
	}
	const text = "No parameter has yet shown an effect that stands out from the scatter of the results."
	return []Advice{{Kind: Inconclusive, Text: text}}
}

func poorModel(a Analysis) []Advice {
	if len(a.Checks) < leastChecks || a.Agreement >= leastAgreement {
		return nil
	}
	const text = "The model cannot yet predict a trial from the others, so take its estimates " +
		"as guesses. More trials may help, or repeats if the results are noisy."
	return []Advice{{Kind: PoorModel, Text: text}}
}

func onBounds(study *history.Snapshot, a Analysis) []Advice {
	const (
		leastImportance = 0.02 // a parameter that matters less may be anywhere by chance
		margin          = 0.02 // the share of a range that is near its end
	)
	bounds := []struct {
		name       string
		coordinate float64
	}{{"lower", 0}, {"upper", 1}}

	if isBracketed(study) {
		return nil
	}
	var advice []Advice
	for rank, importance := range a.Importances {
		k := study.Encoding.Index(importance.Param)
		axis := study.Encoding.Axes[k]
		matters := rank == 0 || importance.Total >= leastImportance
		hasInterior := !axis.Dim().Unordered && axis.Dim().Levels != 2
		if !matters || !hasInterior {
			continue
		}
		best := study.Observations[a.Best.Number-1].X[k] // NaN, and so near nothing, if it is inactive
		for _, bound := range bounds {
			value := axis.Decode(bound.coordinate)
			isLeftOut := axis.Dim().Tied && axis.Min == 0 && bound.coordinate == 0 // no share can be less
			if math.Abs(best-axis.Encode(value)) < margin && !isLeftOut {
				text := fmt.Sprintf("The best %s lies at or near its %s bound, %s. "+
					"If it can go further, widen the range: the trials so far are kept.",
					axis.Name, bound.name, axis.Format(value))
				advice = append(advice, Advice{Kind: OnBound, Param: axis.Name, Text: text})
			}
		}
	}
	return advice
}

// isBracketed reports whether a value to match lies among the results, so that the space is wide enough for it.
func isBracketed(study *history.Snapshot) bool {
	match := study.Outcomes[firstObjective].Match
	if match == nil {
		return false
	}
	var hasLower, hasHigher bool
	for _, o := range study.Observations {
		if o.Eligible() {
			hasLower = hasLower || o.Matched[firstObjective] <= *match
			hasHigher = hasHigher || o.Matched[firstObjective] >= *match
		}
	}
	return hasLower && hasHigher
}

func betterOutside(study *history.Snapshot, best *Recommendation) []Advice {
	recommended := study.Observations[best.Number-1].Outcomes[firstObjective]
	better := xslices.Filter(measuredTrials(study), func(i int) bool {
		o := study.Observations[i]
		return o.Feasible && o.Outside && o.Outcomes[firstObjective] < recommended
	})
	if len(better) == 0 {
		return nil
	}
	t := study.Trials[bestMeasured(study, better)]
	text := fmt.Sprintf("Trial %d measured better (%.6g), but lies outside today's ranges or rules, "+
		"so it is not recommended.", t.Number, t.Value())
	return []Advice{{Kind: BetterOutside, Text: text}}
}
