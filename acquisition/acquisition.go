// Package acquisition scores how much a point is worth trying, and finds the point that scores highest.
//
// Everything here is for minimization; to maximize, negate the objective.
package acquisition

import (
	"cmp"
	"math"
)

// A Function scores a point from the model's mean and standard deviation there, and the best
// (lowest) value so far. Higher scores are tried first. It must be safe for concurrent use.
type Function interface {
	Score(mean, std, best float64) float64
}

// Differentiable is a Function that knows its derivatives. Others are differentiated numerically.
type Differentiable interface {
	Function
	Slopes(mean, std, best float64) (score, byMean, byStd float64)
}

// Func makes a Function of a plain function.
type Func func(mean, std, best float64) float64

// Score implements Function.
func (f Func) Score(mean, std, best float64) float64 { return f(mean, std, best) }

// Slopes returns f's score and its derivatives by the mean and by the deviation.
func Slopes(f Function, mean, std, best float64) (score, byMean, byStd float64) {
	if d, ok := f.(Differentiable); ok {
		return d.Slopes(mean, std, best)
	}
	std = max(std, leastStd)
	h := 1e-4 * std
	byMean = (f.Score(mean+h, std, best) - f.Score(mean-h, std, best)) / (2 * h)
	byStd = (f.Score(mean, std+h, best) - f.Score(mean, std-h, best)) / (2 * h)
	return f.Score(mean, std, best), byMean, byStd
}

// leastStd keeps scores finite, and in order, where the model is certain.
const leastStd = 1e-100

// EI is the expected improvement on the best value. Its score is the logarithm, which still
// has a slope where the improvement itself underflows.
type EI struct{}

// Score implements Function.
func (f EI) Score(mean, std, best float64) float64 { return scoreOf(f.Slopes(mean, std, best)) }

// Slopes implements Differentiable. EI = σ·h(z), with z = (best - mean)/σ and h(z) = φ(z) + zΦ(z).
func (EI) Slopes(mean, std, best float64) (score, byMean, byStd float64) {
	std = max(std, leastStd)
	z := (best - mean) / std
	if z > tailStart {
		density, below := math.Exp(logDensity(z)), cdf(z)
		improvement := std * (density + z*below)
		return math.Log(improvement), -below / improvement, density / improvement
	}
	ratio, rest := tail(-z)
	return math.Log(std) + logDensity(z) + math.Log(rest), -ratio / (std * rest), 1 / (std * rest)
}

// PI is the probability of improving on the best value. Its score is the logarithm.
type PI struct {
	// Margin is the least gain that counts as an improvement.
	Margin float64
}

// Score implements Function.
func (f PI) Score(mean, std, best float64) float64 { return scoreOf(f.Slopes(mean, std, best)) }

// Slopes implements Differentiable.
func (f PI) Slopes(mean, std, best float64) (score, byMean, byStd float64) {
	std = max(std, leastStd)
	z := (best - f.Margin - mean) / std
	var byZ float64
	if z > tailStart {
		below := cdf(z)
		score, byZ = math.Log(below), math.Exp(logDensity(z))/below
	} else {
		ratio, _ := tail(-z)
		score, byZ = logDensity(z)+math.Log(ratio), 1/ratio
	}
	return score, -byZ / std, -byZ * z / std
}

// UCB is the optimistic bound κσ - mean: the upper confidence bound of the negated objective.
type UCB struct {
	// Kappa weighs exploration. The default is 2.
	Kappa float64
}

// Score implements Function.
func (f UCB) Score(mean, std, best float64) float64 { return scoreOf(f.Slopes(mean, std, best)) }

// Slopes implements Differentiable.
func (f UCB) Slopes(mean, std, _ float64) (score, byMean, byStd float64) {
	kappa := cmp.Or(f.Kappa, 2)
	return kappa*std - mean, -1, kappa
}

func scoreOf(score, _, _ float64) float64 { return score }
