package analysis

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/bayesopt/history"
)

// LeastRuns is the fewest runs of each of two settings from which ranks can give a 95% interval.
const LeastRuns = 4

// tailProbability is what a 95% interval leaves out on either side.
const tailProbability = 0.025

// Compare judges fresh values of the first objective at a trial's setting against as many at the baseline, of which
// there must be at least LeastRuns. The verdict takes in the trial's earlier confirmations of the same subject.
//
// The gain is the estimate of Hodges and Lehmann (1963), with the interval of the Mann-Whitney test. Unlike a mean's,
// they are little moved by the odd run that something else on the machine slowed down.
func Compare(study *history.Snapshot, trial history.Trial, recommended, baseline []float64) history.Confirmation {
	objective := study.Definition.Objectives[firstObjective]
	c := history.Confirmation{
		Match:       objective.Match,
		Subject:     study.Definition.Subject(trial.Point, study.Encoding.Baseline()),
		Recommended: recommended,
		Baseline:    baseline,
	}
	sittings := append(slices.DeleteFunc(trial.ConfirmationsOf(c.Subject), history.Confirmation.Failed), c)

	// Only runs of one sitting are compared, as the machine may have changed between them.
	var gains []float64
	var variance float64
	for _, sitting := range sittings {
		gains = append(gains, pairwiseGains(sitting, objective)...)
		variance += mannWhitneyVariance(len(sitting.Baseline))
		c.Runs += len(sitting.Baseline)
	}
	slices.Sort(gains)

	// The nth look at any trial gets 1/n² of the risk. However many there are, those add up to less than 5%.
	looks := float64(1 + countLooks(study))
	level := 1 - tailProbability/(looks*looks)
	c.Gain = history.Median(gains)
	inEachTail := int(float64(len(gains))/2-distuv.UnitNormal.Quantile(level)*math.Sqrt(variance)) - 1
	if inEachTail >= 0 {
		c.Low = gains[inEachTail]
		c.High = gains[len(gains)-1-inEachTail]
	} else { // the ranks of so few runs cannot reach that level
		margin := studentMargin(sittings, level)
		c.Low = max(min(gains[0], c.Gain-margin), -math.MaxFloat64)
		c.High = min(max(gains[len(gains)-1], c.Gain+margin), math.MaxFloat64)
	}
	c.Significant = c.Low > 0 && !maps.Equal(trial.Point, study.Encoding.Baseline())
	return c
}

// countLooks counts the confirmations that have come to a verdict, under today's defaults and set-up.
func countLooks(study *history.Snapshot) int {
	looks := 0
	for _, t := range study.Trials {
		looks += len(slices.DeleteFunc(study.ConfirmationsOf(t), history.Confirmation.Failed))
	}
	return looks
}

// studentMargin is half the width of Student's interval for the difference between the two settings.
func studentMargin(sittings []history.Confirmation, level float64) float64 {
	var residuals []float64
	for _, sitting := range sittings {
		residuals = slices.Concat(residuals, residualsOf(sitting.Recommended), residualsOf(sitting.Baseline))
	}
	freedom := len(residuals) - 2*len(sittings)
	runsOfEach := float64(len(residuals)) / 2
	stdErr := rootMeanSquare(residuals, freedom) * math.Sqrt(2/runsOfEach)
	return distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(level) * stdErr
}

// pairwiseGains tells how much better each run of the recommendation was than each of the baseline.
func pairwiseGains(sitting history.Confirmation, objective history.Objective) []float64 {
	var gains []float64
	for _, before := range sitting.Baseline {
		for _, after := range sitting.Recommended {
			gains = append(gains, objective.Loss(before)-objective.Loss(after)+0) // adding 0 turns -0 into 0
		}
	}
	return gains
}

// mannWhitneyVariance is that of the statistic U for two samples of n from one distribution.
func mannWhitneyVariance(n int) float64 { return float64(n*n*(2*n+1)) / 12 }
