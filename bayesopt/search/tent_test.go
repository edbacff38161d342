package search

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/acquisition"
)

// drawTent gives a tent from a millionth of the deviation to ten times it, and a mean up to 60 deviations off.
func drawTent(rng *rand.Rand) (t tent, mean, std float64) {
	decades := func(low, high float64) float64 { return math.Pow(10, low+(high-low)*rng.Float64()) }
	std = decades(-4, 1)
	width := std * decades(-6, 1)
	t = tent{peak: rng.NormFloat64(), height: width, left: width * decades(-1, 0), right: width * decades(-1, 0)}
	return t, t.peak + std*math.Copysign(decades(-2, 1.8), rng.NormFloat64()), std
}

// integrated is the logarithm of a tent's expectation, by the midpoint rule.
func integrated(t tent, mean, std float64) float64 {
	const steps = 20_000
	belief := distuv.Normal{Mu: mean - t.peak, Sigma: std}
	var logs []float64
	for _, side := range []float64{-t.left, t.right} {
		for i := range steps {
			share := (float64(i) + 0.5) / steps
			logs = append(logs, math.Log(t.height*(1-share)*math.Abs(side)/steps)+belief.LogProb(share*side))
		}
	}
	return floats.LogSumExp(logs)
}

func TestATentsExpectationIsRightFarIntoTheTails(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		tent, mean, std := drawTent(rng)
		if got, want := tent.Score(mean, std, 0), integrated(tent, mean, std); !(math.Abs(got-want) < 1e-4) {
			t.Errorf("%+v under %v ± %v scores %v, and integrates to %v", tent, mean, std, got, want)
		}
	}
}

func TestTheSlopesOfAMatchAreThoseOfItsScore(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		tent, mean, std := drawTent(rng)
		h := 1e-3 * std
		for _, f := range []acquisition.Function{
			tent,
			nearness{match: tent.peak},
			onLogDistance{Function: acquisition.UCB{}, match: tent.peak},
			onLogDistance{Function: acquisition.PI{}, match: tent.peak},
		} {
			score := func(mean, std float64) float64 { return f.Score(mean, std, tent.height) }
			_, byMean, byStd := acquisition.Slopes(f, mean, std, tent.height)
			got := []float64{byMean * std, byStd * std}
			want := []float64{
				(score(mean+h, std) - score(mean-h, std)) / (2 * h) * std,
				(score(mean, std+h) - score(mean, std-h)) / (2 * h) * std,
			}
			if !floats.EqualApprox(got, want, 2e-3) {
				t.Errorf("%+v under %v ± %v has the slopes %v, and differences give %v", f, mean, std, got, want)
			}
		}
	}
}

func TestATentIsFiniteAtAnyScale(t *testing.T) {
	sizes := []float64{0, 1e-12, 1e-6, 1, 1e6}
	for _, left := range sizes[1:] {
		for _, right := range sizes[1:] {
			for _, miss := range sizes {
				for _, std := range sizes {
					score, byMean, byStd := tent{height: 1, left: left, right: right}.Slopes(miss, std, 0)
					if sum := score + byMean + byStd; math.IsNaN(sum) || math.IsInf(sum, 0) || score > 1e-3 {
						t.Errorf("%v to %v under %v ± %v: %v, %v, %v", -left, right, miss, std, score, byMean, byStd)
					}
				}
			}
		}
	}
}

func TestATentWithOneUprightSideHasTheExpectationOfTheOther(t *testing.T) {
	// This is the integral of (1 - z) times the normal density, from 0 to 1.
	want := math.Log(math.Erf(1/math.Sqrt2)/2 - (1-math.Exp(-0.5))/math.Sqrt(2*math.Pi))
	for _, std := range []float64{1, 1e3, 1e6} {
		for _, lopsided := range []tent{{height: 1, left: 1e-12, right: std}, {height: 1, left: std, right: 1e-12}} {
			if got := lopsided.Score(0, std, 0); !(math.Abs(got-want) < 1e-5) {
				t.Errorf("%+v under 0 ± %v scores %v, want %v", lopsided, std, got, want)
			}
		}
	}
}
