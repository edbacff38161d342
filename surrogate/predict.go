package surrogate

import (
	"math"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Predict returns the mean and standard deviation of the function at x, without the noise.
func (gp *GP) Predict(x []float64) (mean, std float64) {
	o := gp.output()
	standardized, variance := gp.atPoint(x)
	return gp.mean.predict(o, x, standardized), o.scale * math.Sqrt(variance)
}

// PredictTo is Predict for many points, to rounding, and faster for each. A nil stds skips the deviations,
// which take O(n²) a point where a mean takes O(n). It panics if lengths do not match.
func (gp *GP) PredictTo(means, stds []float64, x [][]float64) {
	gp.GradientsTo(means, stds, nil, nil, x)
}

// GradientsTo is PredictTo, and also writes the gradient by x[i] of the mean to meanSlopes[i] and
// that of the deviation to stdSlopes[i].
func (gp *GP) GradientsTo(means, stds []float64, meanSlopes, stdSlopes, x [][]float64) {
	wantGradients := meanSlopes != nil
	wantStds := stds != nil || wantGradients
	solves := 0
	mustMatch("means", len(means), len(x))
	if wantStds {
		mustMatch("deviations", len(stds), len(x))
		solves++
	}
	if wantGradients {
		mustHaveRows("gradients of means", meanSlopes, len(x), gp.dim)
		mustHaveRows("gradients of deviations", stdSlopes, len(x), gp.dim)
		solves++
	}

	o := gp.output()
	gp.eachGroup(x, solves, func(w *worker, first, end int) {
		mean := gp.means(w)
		for l, point := range x[first:end] {
			means[first+l] = gp.mean.predict(o, point, mean[l])
		}
		if !wantStds {
			return
		}
		std := gp.deviations(w)
		for l := range end - first {
			stds[first+l] = o.scale * std[l]
		}
		if wantGradients {
			gp.writeGradients(w, &std, meanSlopes[first:end], stdSlopes[first:end], x[first:end])
		}
	})
}

// MeanGradientsTo is GradientsTo for the means alone, which take O(n) a point.
func (gp *GP) MeanGradientsTo(means []float64, slopes, x [][]float64) {
	mustMatch("means", len(means), len(x))
	mustHaveRows("gradients of means", slopes, len(x), gp.dim)
	o := gp.output()
	gp.eachGroup(x, 0, func(w *worker, first, end int) {
		mean := gp.means(w)
		gradient := make(tile.Group, gp.dim)
		for i := range gp.groups {
			gp.addMeanGradient(w, i, gradient)
		}
		for l, point := range x[first:end] {
			means[first+l] = gp.mean.predict(o, point, mean[l])
			for k := range gp.dim {
				slopes[first+l][k] = o.scale * gradient[k][l]
			}
			gp.mean.addGradient(slopes[first+l][:gp.dim], o, point)
		}
	})
}

// writeGradients follows deviations, which gave std. It writes the gradients at the worker's queries, in y's units.
func (gp *GP) writeGradients(w *worker, std *simd.Row, meanSlopes, stdSlopes, x [][]float64) {
	o := gp.output()
	ofMean, ofHalfVariance := gp.gradients(w)
	for l := range meanSlopes {
		for k := range gp.dim {
			meanSlopes[l][k] = o.scale * ofMean[k][l]
			if std[l] > 0 {
				stdSlopes[l][k] = o.scale * ofHalfVariance[k][l] / std[l] // ∂σ = ∂(σ²/2)/σ
			} else {
				stdSlopes[l][k] = 0
			}
		}
		gp.mean.addGradient(meanSlopes[l][:gp.dim], o, x[l])
	}
}
