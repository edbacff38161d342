package surrogate

import (
	"context"
	"math"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
)

// LeaveOneOut predicts each observation from all the others. The deviations include that observation's noise,
// but not the excess that an outlier was given.
func (gp *GP) LeaveOneOut() (means, stds []float64) {
	o := gp.output()
	held := gp.leaveOneOut(context.Background())
	stds = make([]float64, gp.data.n)
	for i, variance := range held.variances {
		stds[i] = o.scale * math.Sqrt(variance)
	}
	return gp.inUnits(o, held.means[0]), stds
}

// heldOut tells how each observation is predicted from the others, in standardized units.
type heldOut struct {
	means     [][]float64 // for each output
	variances []float64   // without any excess of noise
}

func (r *regression) newHeldOut() heldOut {
	held := heldOut{variances: make([]float64, r.data.n)}
	for range r.outputs {
		held.means = append(held.means, make([]float64, r.data.n))
	}
	return held
}

// leaveOneOut follows condition. Once ctx has ended, its result means nothing.
func (r *regression) leaveOneOut(ctx context.Context) heldOut {
	if r.isSparse() {
		return r.holdOutByLeverage(ctx)
	}
	held := r.holdOutByInverse(ctx)
	indexes := r.Outliers()
	if indexes == nil {
		return held
	}

	// By the inverse, an outlier's prediction would be the difference of two huge numbers.
	outliers := r.subset(indexes)
	outliers.posterior = r.posterior
	ofOutliers := outliers.holdOutByLeverage(ctx)
	for at, i := range indexes {
		held.variances[i] = ofOutliers.variances[at]
		for j, means := range held.means {
			means[i] = ofOutliers.means[j][at]
		}
	}
	return held
}

// holdOutByInverse is GPML's equation 5.12.
func (r *regression) holdOutByInverse(ctx context.Context) heldOut {
	var inverse linalg.Inverse
	inverse.Invert(ctx, r.factor)
	held := r.newHeldOut()
	if ctx.Err() != nil {
		return held
	}
	for i, precision := range inverse.Diagonal() {
		for _, c := range r.trend.components {
			precision -= c.alpha[i] * c.alpha[i]
		}
		held.variances[i] = 1 / precision
		for j := range r.outputs {
			o := &r.outputs[j]
			held.means[j][i] = o.y[i] - o.alpha[i]/precision
		}
	}
	return held
}

// holdOutByLeverage undoes each observation's part in the posterior. Its leverage h is the variance there that data
// can reduce, over its noise. Leaving it out divides both that variance and its residual by 1 - h.
func (r *regression) holdOutByLeverage(ctx context.Context) heldOut {
	const mostLeverage = 1 - 1e-15 // keeps rounding from taking it to 1
	held := r.newHeldOut()
	alphas := r.alphas()
	r.eachPart(func(w *worker, _, firstGroup, endGroup int) {
		fitted := make([]simd.Row, len(r.outputs))
		for g := firstGroup; g < endGroup && ctx.Err() == nil; g++ {
			r.severalMeans(w, fitted, alphas, r.data.groups[g])
			r.trend.fill(w, r.data.groups[g])
			r.whiten(w)
			var irreducible simd.Row
			reducible := r.unexplainedVariances(w, r.data.groups[g])
			if r.inner != nil {
				irreducible, reducible = reducible, r.inducingVariances(w)
			}
			r.trend.addVariances(w, &reducible)
			for l := range linalg.Width(r.data.n, g) {
				i := g*lanes + l
				leverage := min(reducible[l]/r.noiseAt(i), mostLeverage)
				latent := max(irreducible[l]+reducible[l]/(1-leverage), 0)
				held.variances[i] = latent + r.noise.Values[0] + r.sampleNoise[i]
				coordinate := func(k int) float64 { return r.data.coordinate(i, k) }
				for j := range r.outputs {
					o := &r.outputs[j]
					mean := fitted[j][l] + r.mean.sum(o.coefficients, coordinate)
					held.means[j][i] = mean - (o.y[i]-mean)*leverage/(1-leverage)
				}
			}
		}
	})
	return held
}
