package surrogate

import (
	"context"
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

// leastVariance is the share of their mean square that rounding can leave of targets that the mean fits exactly.
const leastVariance = 1e-20

// setOutputs standardizes the targets. It returns the mean square of what the mean function leaves of them,
// or their own variance if that is nothing.
func (r *regression) setOutputs(ctx context.Context, given observations, options Options) (float64, error) {
	terms := r.mean.terms(len(given.x), func(i, k int) float64 { return given.x[i][k] })
	sum, varying := 0.0, 0
	largestVariance := 0.0
	for _, column := range given.columns {
		y, err := r.mean.subtractOwn(ctx, given.x, column)
		if err != nil {
			return 0, err
		}
		o, usual := newOutput(y, given.outliers, options)
		variance, size := 1.0, 1.0 // as standardized targets have
		if len(terms) > 0 {
			o.leastSquares = leastSquares(terms, usual)
			_, deviation := standardization(usual, true)
			r.mean.priorDeviation = max(r.mean.priorDeviation, coefficientDeviation*deviation)
			if options.Raw {
				variance = deviation * deviation
				size = meanSquare(usual)
			}
		}
		largestVariance = max(largestVariance, variance)

		left := meanSquare(withoutTerms(usual, terms, o.leastSquares))
		hasMean := !options.Raw || len(terms) > 0
		o.flat = hasMean && left <= leastVariance*size
		if !o.flat {
			sum += left
			varying++
		}
		r.outputs = append(r.outputs, o)
	}
	if sum == 0 {
		return largestVariance, ctx.Err()
	}
	return sum / float64(varying), ctx.Err()
}

func meanSquare(values []float64) float64 { return floats.Dot(values, values) / float64(len(values)) }

// newOutput standardizes y. It also returns its usual values, which are those without any wild ones.
func newOutput(y []float64, outliers []int, options Options) (o output, usual []float64) {
	usual = y
	if options.Robust {
		usual = winsorized(y)
	} else if len(outliers) > 0 {
		usual = withMediansAt(y, outliers)
	}
	o = output{scale: 1}
	if !options.Raw {
		o.shift, o.scale = standardization(usual, options.Mean.kind != ownMean)
	}
	o.y = o.standardized(y)
	usual = o.standardized(usual)
	if options.Robust {
		limit := clippingLimit(usual, nil)
		o.y = clamped(o.y, -limit, limit)
	}
	return o, usual
}

// inUnits turns standardized values at the training points into values of an output.
func (r *regression) inUnits(o *output, standardized []float64) []float64 {
	values := make([]float64, len(standardized))
	for i, z := range standardized {
		values[i] = o.shift + o.scale*z
		if r.mean.kind == ownMean {
			values[i] += r.mean.own(r.data.point(i))
		}
	}
	return values
}
