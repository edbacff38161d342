package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bayesopt/history"
)

// A Check is a trial's value beside the model's prediction from the other trials, noise included.
type Check struct {
	Trial     int
	Measured  float64
	Predicted Estimate
}

// crossValidate leaves out each complete trial in turn (Rasmussen and Williams, 2006, section 5.4.2).
func (s *analyzer) crossValidate(fitted *posterior) []Check {
	var checks []Check
	for i, estimate := range fitted.LeftOut() {
		if t := s.study.Trials[i]; t.State == history.Complete {
			predicted := fitted.asMetric(estimate)
			checks = append(checks, Check{Trial: t.Number, Measured: s.measured(i), Predicted: predicted})
		}
	}
	return checks
}

const (
	leastChecks    = 15  // the correlation of fewer is mostly chance
	leastAgreement = 0.4 // below this, the model orders the trials little better than a guess
	goodAgreement  = 0.8 // from here on, it gets about four pairs of trials in five the right way round
	leastCoverage  = 0.8 // true 95% intervals hold less than this of leastChecks in under one case of a hundred
)

// trust says what the checks show.
func trust(checks []Check, agreement float64) string {
	if len(checks) == 0 {
		return ""
	}
	covered := 0
	for _, check := range checks {
		if check.Predicted.Low <= check.Measured && check.Measured <= check.Predicted.High {
			covered++
		}
	}
	var verdict string
	switch {
	case len(checks) < leastChecks:
		verdict = "There are too few results to tell."
	case agreement < leastAgreement:
		verdict = "It orders the trials little better than a guess, so take its estimates as guesses."
	case agreement < goodAgreement:
		verdict = "It orders the trials only roughly."
	default:
		verdict = "It orders the trials well."
	}
	text := fmt.Sprintf("%s The agreement of ranks is %.2f, where 1 is the right order and 0 is chance. "+
		"Its 95%% intervals hold %d of the %d measurements", verdict, agreement, covered, len(checks))
	if len(checks) >= leastChecks && float64(covered) < leastCoverage*float64(len(checks)) {
		return text + ", so they are too narrow."
	}
	return text + "."
}

// rankCorrelation is Spearman's, of the measured and the predicted values. It is 0 if either does not vary.
func rankCorrelation(checks []Check) float64 {
	var measured, predicted []float64
	for _, check := range checks {
		measured = append(measured, check.Measured)
		predicted = append(predicted, check.Predicted.Value)
	}
	correlation := stat.Correlation(ranks(measured), ranks(predicted), nil)
	if math.IsNaN(correlation) || math.IsInf(correlation, 0) {
		return 0
	}
	return correlation
}

// ranks counts the values below each, so equal ones share the lowest of their ranks.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	all := make([]float64, len(values))
	for i, value := range values {
		rank, _ := slices.BinarySearch(sorted, value)
		all[i] = float64(rank)
	}
	return all
}
