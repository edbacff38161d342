package surrogate

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// For each output, with the residuals e = y - Knm·α and M = U⁻¹(I - B⁻¹)U⁻ᵀ, the bound's derivatives are
//
//	by Kmn:   (αeᵀ + M·Kmn)·D⁻¹
//	by Kmm:   ½·(M - U⁻¹AAᵀU⁻ᵀ - ααᵀ)
//	by Knn:   -½·D⁻¹
//	by Dᵢᵢ:   ½·((eᵢ² + kᵢᵢ - kᵢᵀMkᵢ)/Dᵢᵢ - 1)/Dᵢᵢ
//
// M is never formed: its entries are as large as Kmm is ill conditioned, and their rounding would swamp the result.

// boundDerivatives are the gradient of a sparse model's bound, or one part of its sum.
type boundDerivatives struct {
	byLogs   []float64    // by the logarithm of each of the kernel's values, and last of the noise variance
	byPoints []tile.Group // by the inducing points, if that was asked for
}

func (r *regression) newBoundDerivatives(withPoints bool) boundDerivatives {
	d := boundDerivatives{byLogs: make([]float64, len(r.values)+1)}
	if withPoints {
		for range r.groups {
			d.byPoints = append(d.byPoints, make(tile.Group, r.dim))
		}
	}
	return d
}

// backward follows a Fill whose columns are group j of the inducing points, and adds the weighted tile's derivatives.
// Those by the kernel's values stay in the worker until collect.
func (d boundDerivatives) backward(w *worker, weights []simd.Row, j int) {
	w.Backward(weights, nil)
	if d.byPoints != nil {
		w.Backward(weights, d.byPoints[j])
	}
}

// collect adds a multiple of the worker's derivatives by the kernel's values.
func (d boundDerivatives) collect(w *worker, factor float64) {
	for h := range w.gradient {
		d.byLogs[h] += factor * floats.Sum(w.gradient[h][:])
	}
}

// solvedColumns are columns of values at the training points, each with its α.
type solvedColumns struct{ columns, alphas [][]float64 }

// boundGradient follows condition.
func (r *regression) boundGradient(ctx context.Context, withPoints bool) boundDerivatives {
	total := r.newBoundDerivatives(withPoints)
	solved := solvedColumns{columns: r.gradientColumns(), alphas: r.gradientAlphas()}
	mixing := r.addInducingDerivatives(ctx, total, panelsOf(solved.alphas, 1))

	parts := make([]boundDerivatives, r.parts())
	r.eachPart(func(w *worker, part, firstGroup, endGroup int) {
		parts[part] = r.newBoundDerivatives(withPoints)
		stack := make([]simd.Row, len(mixing[0]))
		clear(w.gradient)
		for g := firstGroup; g < endGroup && ctx.Err() == nil; g++ {
			r.addGroupDerivatives(w, parts[part], stack, mixing, solved, g)
		}
		parts[part].collect(w, 1)
	})
	for _, part := range parts {
		floats.Add(total.byLogs, part.byLogs)
		for j, group := range total.byPoints {
			simd.Add(group, group, part.byPoints[j])
		}
	}
	return total
}

// addInducingDerivatives adds what comes through Kmm. On the way it finds the mixing matrix, and returns its panels:
// -(I - B⁻¹)U⁻ᵀ for each of the outputs, and under it their -αᵀ.
func (r *regression) addInducingDerivatives(
	ctx context.Context, total boundDerivatives, alphas [][]simd.Row,
) (mixing [][]simd.Row) {
	count := float64(len(r.outputs))
	mixing = newPanels(r.n, r.n+len(alphas[0]))
	byLogs := make([][]float64, len(r.groups))

	parallel.For(len(r.groups), linalg.Time(6*r.n*r.n*r.n), func(j int) {
		byLogs[j] = make([]float64, len(total.byLogs))
		if ctx.Err() != nil {
			return
		}
		w := r.worker()
		defer r.workers.Put(w)
		clear(w.panel)
		for l := range linalg.Width(r.n, j) {
			w.panel[j*lanes+l][l] = 1
		}
		r.whiten(w)
		inverseFactor := slices.Clone(w.panel) // panel j of U⁻ᵀ
		r.inducingVariances(w)
		r.subtractInnerSolve(w)
		simd.Affine(mixing[j][:r.n], w.panel, -count, 0)
		simd.Affine(mixing[j][r.n:], alphas[j], -1, 0)

		// The panel becomes twice the derivative by Kmm, since a point is both a row and a column of it.
		for i, left := range r.projection.outer {
			linalg.SubtractProduct(w.panel[i*lanes:][:r.tileHeight(i)], left, inverseFactor)
		}
		r.factor.Backward(w.panel)
		simd.Affine(w.panel, w.panel, count, 0)
		part := boundDerivatives{byLogs: byLogs[j], byPoints: total.byPoints}
		clear(w.gradient)
		for i, group := range r.groups {
			weights := w.panel[i*lanes:][:r.tileHeight(i)]
			linalg.SubtractProduct(weights, alphas[i], alphas[j])
			if i == j {
				for l := range weights {
					weights[l][l] *= 1 + r.jitter
				}
			}
			w.Fill(group, r.groups[j], len(weights))
			part.backward(w, weights, j)
		}
		part.collect(w, 0.5)
	})
	for _, part := range byLogs {
		floats.Add(total.byLogs, part)
	}
	return mixing
}

// addGroupDerivatives adds what comes through group g of the training points. stack is scratch space.
func (r *regression) addGroupDerivatives(
	w *worker, d boundDerivatives, stack []simd.Row, mixing [][]simd.Row, solved solvedColumns, g int,
) {
	group := r.data.groups[g]
	width := linalg.Width(r.data.n, g)
	count := float64(len(r.outputs))
	var precisions simd.Row // zero for the padding
	for l := range width {
		precisions[l] = 1 / r.noiseAt(g*lanes+l)
	}

	// The stack is U⁻ᵀKmn with the residuals under it. Times the mixing matrix, it gives the derivative by Kmn.
	residuals := stack[r.n:]
	r.severalMeans(w, residuals, solved.alphas, group)
	for j, column := range solved.columns {
		for l, y := range column[g*lanes:][:width] {
			residuals[j][l] = y - residuals[j][l]
		}
	}
	r.whiten(w)
	copy(stack[:r.n], w.panel)

	var throughKmn simd.Row // adds up to Σᵢ (eᵢ·(yᵢ - eᵢ) + kᵢᵀMkᵢ)/Dᵢᵢ²
	weights := w.weights.All()
	for j, inducing := range r.groups {
		clear(weights)
		linalg.SubtractProduct(weights, stack, mixing[j])
		simd.ScaleRows(weights, weights, precisions[:])
		covariances := w.Fill(group, inducing, lanes)
		d.backward(w, weights, j)
		simd.ScaleRows(weights, weights, precisions[:])
		simd.ColumnDots(&throughKmn, weights, covariances)
	}

	clear(weights)
	for l, precision := range precisions {
		weights[l][l] = -count * precision / 2
	}
	covariances := w.Fill(group, group, lanes)
	w.Backward(weights, nil)

	byNoise := -floats.Sum(throughKmn[:])
	for l, precision := range precisions[:width] {
		unexplained := count * covariances[l][l]
		for j := range residuals {
			unexplained += residuals[j][l] * solved.columns[j][g*lanes+l]
		}
		byNoise += (unexplained*precision - count) * precision
	}
	d.byLogs[len(r.values)] += byNoise * r.noise.Values[0] / 2
}
