package search

import (
	"cmp"
	"math"

	"github.com/tune/tune/acquisition"
)

// piMargin keeps the probability of improvement from creeping forward by the smallest steps.
const piMargin = 0.01

// improvementOn is the logarithm of what the acquisition function sees in a point, against a bar.
func (s step) improvementOn(f fantasy, bar float64) acquisition.Surface {
	var function acquisition.Function
	switch chosen := s.acquisition.(type) {
	case acquisition.EI:
		function = f.expectedImprovement(s.exploration, bar)
	case acquisition.PI:
		function = f.adapted(acquisition.PI{Margin: cmp.Or(chosen.Margin, piMargin)})
	default:
		function = f.adapted(logarithm{chosen})
	}
	if s.config.NoiseDiscount {
		function = augmented{Function: function, noise: f.NoiseVariance()}
	}
	return acquisition.Over(f, function, bar)
}

// expectedImprovement is the logarithm of that on a bar (Ament et al., 2023), with the deviation widened.
func (f fantasy) expectedImprovement(widening, bar float64) acquisition.Function {
	if f.Match != nil {
		return widened{Function: newTent(f.Model, bar), factor: widening}
	}
	return widened{Function: acquisition.EI{}, factor: widening}
}

// widened multiplies the deviation by a factor.
type widened struct {
	acquisition.Function
	factor float64
}

func (f widened) Score(mean, std, best float64) float64 { return scoreOf(f.Slopes(mean, std, best)) }

func (f widened) Slopes(mean, std, best float64) (score, byMean, byStd float64) {
	score, byMean, byStd = acquisition.Slopes(f.Function, mean, f.factor*std, best)
	return score, byMean, f.factor * byStd
}

// augmented discounts a point by how little a noisy measurement would add to what is known there. The factor is
// 1 - √(v/(v + σ²)), for the noise variance v (Huang et al., 2006).
type augmented struct {
	acquisition.Function
	noise float64
}

func (f augmented) Score(mean, std, best float64) float64 { return scoreOf(f.Slopes(mean, std, best)) }

func (f augmented) Slopes(mean, std, best float64) (score, byMean, byStd float64) {
	const justOverOne = 1 + 1e-12 // keeps the logarithm finite
	score, byMean, byStd = acquisition.Slopes(f.Function, mean, std, best)
	total := f.noise + std*std
	lost := math.Sqrt(f.noise / total)
	factor := justOverOne - lost
	return score + math.Log(factor), byMean, byStd + lost*std/total/factor
}

// logarithm makes any score fit to be weighed by probabilities. It takes the logarithm of the excess over
// the score of the best trial, softened so that points with none stay in order.
type logarithm struct{ acquisition.Function }

func (f logarithm) Score(mean, std, best float64) float64 { return scoreOf(f.Slopes(mean, std, best)) }

func (f logarithm) Slopes(mean, std, best float64) (score, byMean, byStd float64) {
	const softness = 1e-4 // an excess that is as good as none
	score, byMean, byStd = acquisition.Slopes(f.Function, mean, std, best)
	if bar := f.Function.Score(best, softness, best); math.Abs(bar) < math.Inf(1) {
		score -= bar
	}
	// asinh(t) is the logarithm of t + √(t² + 1), which is positive.
	slope := 1 / math.Hypot(score, softness)
	return math.Asinh(score / softness), slope * byMean, slope * byStd
}

// below is the log probability that a measurement, with its noise, comes out under the bar.
type below struct{ noise float64 }

func (f below) Score(mean, std, bar float64) float64 { return scoreOf(f.Slopes(mean, std, bar)) }

func (f below) Slopes(mean, std, bar float64) (score, byMean, byStd float64) {
	total := math.Sqrt(std*std + f.noise)
	score, byMean, byStd = acquisition.PI{}.Slopes(mean, total, bar)
	return score, byMean, byStd * std / total
}

func scoreOf(score, _, _ float64) float64 { return score }
