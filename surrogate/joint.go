package surrogate

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
)

// Covariance returns the joint covariance of the function at the points x: K** - K*ᵀK⁻¹K* (GPML, equation 2.24).
func (gp *GP) Covariance(x [][]float64) *mat.SymDense {
	if len(x) == 0 {
		return &mat.SymDense{}
	}
	covariance := mat.NewSymDense(len(x), nil)
	scale := gp.output().scale
	fill := gp.jointCovariance(x)
	cost := linalg.Time(gp.n * len(x) * len(x))
	parallel.For(linalg.Panels(len(x)), cost, func(j int) {
		panel := make([]simd.Row, linalg.Height(len(x), j))
		fill(j, panel, 0)
		for l := range linalg.Width(len(x), j) {
			column := j*lanes + l
			for row := range column + 1 {
				covariance.SetSym(row, column, scale*scale*panel[row][l])
			}
		}
	})
	return covariance
}

// A panelFunc writes panel j of a covariance matrix, with jitter.
type panelFunc func(j int, panel []simd.Row, jitter float64)

// jointCovariance returns the standardized posterior covariance at x, as K** - VᵀV + WᵀW with V = U⁻ᵀK*.
// W holds the components of a mean's coefficients, and a sparse model's L⁻ᵀV. One product takes both terms.
func (gp *GP) jointCovariance(x [][]float64) panelFunc {
	left := make([][]simd.Row, linalg.Panels(len(x))) // V over -W
	right := make([][]simd.Row, len(left))            // V over W
	gp.eachGroup(x, 1, func(w *worker, first, _ int) {
		j := first / lanes
		gp.crossCovariances(w, w.panel, w.queries)
		gp.trend.fill(w, w.queries)
		gp.whiten(w)
		right[j] = slices.Concat(w.panel, w.trend)
		if gp.inner != nil {
			gp.inducingVariances(w)
			right[j] = append(right[j], w.second...)
		}
		left[j] = right[j]
		if len(right[j]) > len(w.panel) {
			left[j] = slices.Clone(right[j])
			under := left[j][len(w.panel):]
			simd.Affine(under, under, -1, 0)
		}
	})

	prior := gp.on(x)
	return func(j int, panel []simd.Row, jitter float64) {
		prior.fillPanel(j, panel, jitter)
		for i := range j + 1 {
			subtractProduct(panel[i*lanes:][:prior.tileHeight(i)], left[i], right[j])
		}
	}
}
