package surrogate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xmath"
)

// leastRelativeDeviation is a few roundings of a float64. Targets that vary by no more than this count as constant.
const leastRelativeDeviation = 1e-15

// checkTargets reports the first way in which y is not n finite numbers.
func checkTargets(y []float64, n int) error {
	if len(y) != n {
		return fmt.Errorf("x has %d points and y has %d values", n, len(y))
	}
	for i, v := range y {
		if !xmath.IsFinite(v) {
			return fmt.Errorf("y[%d] is %v: targets must be finite", i, v)
		}
	}
	return nil
}

// standardization returns y's mean and deviation. Constant targets get a scale of their own size.
// Unless they are to be centred, the shift is zero, and the scale their root mean square.
func standardization(y []float64, centred bool) (shift, scale float64) {
	largest := floats.Norm(y, math.Inf(1))
	if largest == 0 {
		return 0, 1
	}
	// Dividing by a power of two is exact, and keeps the squares from overflowing or underflowing.
	_, exponent := math.Frexp(largest)
	scaled := make([]float64, len(y))
	for i, v := range y {
		scaled[i] = math.Ldexp(v, -exponent)
	}
	mean, deviation := stat.PopMeanStdDev(scaled, nil)
	if !centred {
		return 0, math.Ldexp(math.Hypot(mean, deviation), exponent)
	}
	if !(deviation > leastRelativeDeviation) {
		return y[0], largest
	}
	return math.Ldexp(mean, exponent), math.Ldexp(deviation, exponent)
}

// standardized returns (y - shift)/scale.
func (o *output) standardized(y []float64) []float64 {
	z := make([]float64, len(y))
	for i, v := range y {
		z[i] = (v/2 - o.shift/2) / o.scale * 2 // the difference of halves cannot overflow
	}
	return z
}
