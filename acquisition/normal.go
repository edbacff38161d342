package acquisition

import "math"

// Below tailStart, φ(z) + zΦ(z) starts to cancel, and further on both terms underflow.
const tailStart = -8

func logDensity(z float64) float64 { return -z*z/2 - 0.5*math.Ln2 - logRootPi }

const logRootPi = 0.57236494292470008707

func cdf(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// tail returns Mills's ratio R = Φ(-t)/φ(t), and 1 - tR, for t ≥ 8. It uses Laplace's continued
// fraction R = 1/(t + c) with c = 1/(t + 2/(t + 3/(t + ...))), so that 1 - tR = cR has no cancellation.
func tail(t float64) (ratio, rest float64) {
	c := 0.0
	for k := math.Ceil(3 + 110/t); k > 0; k-- {
		c = k / (t + c)
	}
	return 1 / (t + c), c / (t + c)
}
