package surrogate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Interval bounds the function's value at x with the given probability, such as 0.95.
func (gp *GP) Interval(x []float64, probability float64) (low, high float64) {
	return gp.interval(x, probability, 0)
}

// NoisyInterval bounds a new observation at x with the given probability.
func (gp *GP) NoisyInterval(x []float64, probability float64) (low, high float64) {
	return gp.interval(x, probability, gp.output().scale*math.Sqrt(gp.noise.Values[0]))
}

func (gp *GP) interval(x []float64, probability, noiseStd float64) (low, high float64) {
	if !(probability >= 0 && probability <= 1) {
		panic(fmt.Sprintf("surrogate: the probability %v is not between 0 and 1", probability))
	}
	mean, std := gp.Predict(x)
	halfWidth := distuv.UnitNormal.Quantile((1+probability)/2) * math.Hypot(std, noiseStd)
	return mean - halfWidth, mean + halfWidth
}
