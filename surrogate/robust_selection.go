package surrogate

import (
	"context"
	"math"
	"slices"

	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/internal/xslices"
)

// Suspects that predict each other are no outliers but a feature, such as a narrow peak. The likelihood cannot tell:
// it gains from setting the peak aside, as the rest is then so much smoother. So a robust fit has alternatives that
// set fewer suspects aside, and the errors of their left-out predictions decide.
const (
	// Each alternative also sets aside the suspects that the last one mispredicted by this share of its worst error.
	worstShare = 0.3
	// mostAlternatives are enough for wild values of several sizes.
	mostAlternatives = 8
	// One must gain this share of the errors of the suspects that it keeps. For true outliers it gains nothing.
	leastGainShare = 0.25
)

// selectOutliers returns the fitted robust model r, or the alternative that predicts the observations best.
func (r *regression) selectOutliers(ctx context.Context, given observations, options Options) (*regression, error) {
	own := r.heldOutErrors(ctx, given)
	ownSizes := r.errorSizes(own)
	best, bestGain := r, 0.0
	kept := r.Outliers()
	for range mostAlternatives {
		sizes := ownSizes // if wild values keep the alternative from being fitted at all
		if alternative, err := fitWithOutliers(ctx, given, options, own); err == nil {
			sizes = r.errorSizes(alternative.heldOutErrors(ctx, given))
			gain := sumWithout(ownSizes, given.outliers) - sumWithout(sizes, given.outliers)
			if gain > max(bestGain, leastGainShare*sumWithout(xslices.Pick(ownSizes, kept), nil)) {
				best, bestGain = alternative, gain
			} else if best != r {
				break
			}
		}

		worst := slices.Max(xslices.Pick(sizes, kept))
		kept = slices.DeleteFunc(kept, func(i int) bool { return !(sizes[i] < worstShare*worst) })
		given.outliers = slices.DeleteFunc(r.Outliers(), func(i int) bool { return contains(kept, i) })
		if len(kept) == 0 || ctx.Err() != nil {
			break
		}
	}
	return best, ctx.Err()
}

// fitWithOutliers fits a model whose outliers are the given ones. Their excess of noise is the square of the errors.
func fitWithOutliers(
	ctx context.Context, given observations, options Options, errors [][]float64,
) (*regression, error) {
	options.Robust = false
	r, err := newRegression(ctx, given, options)
	if err != nil {
		return nil, err
	}
	r.excessNoise = make([]float64, r.data.n)
	for j, o := range r.outputs {
		limit := clippingLimit(o.y, given.outliers)
		for _, i := range given.outliers {
			o.y[i] = xmath.Clamp(o.y[i], -limit, limit)
			size := min(math.Abs(errors[j][i])/o.scale, limit)
			r.excessNoise[i] = max(r.excessNoise[i], size*size)
		}
	}
	return r, r.fitVarying(ctx, func() error { return r.maximizeLikelihood(ctx, options) })
}

// heldOutErrors has, for each output, the errors of the left-out predictions in its units.
func (r *regression) heldOutErrors(ctx context.Context, given observations) (errors [][]float64) {
	for j, means := range r.leaveOneOut(ctx).means {
		predicted := r.inUnits(&r.outputs[j], means)
		for i, y := range given.columns[j] {
			predicted[i] -= y
		}
		errors = append(errors, predicted)
	}
	return errors
}

// errorSizes adds up each sample's absolute errors, in r's standardized units.
func (r *regression) errorSizes(errors [][]float64) []float64 {
	sizes := make([]float64, r.data.n)
	for j, o := range r.outputs {
		for i, e := range errors[j] {
			sizes[i] += math.Abs(e) / o.scale
		}
	}
	return sizes
}

// sumWithout adds up the values, but for those at some indexes in ascending order.
func sumWithout(values []float64, indexes []int) float64 {
	sum := 0.0
	for i, v := range values {
		if !contains(indexes, i) {
			sum += v
		}
	}
	return sum
}
