package linalg

import (
	"context"

	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
)

// Inverse holds A⁻¹ as VᵀV, with V = U⁻ᵀ, and multiplies it out one tile at a time.
// The zero value is ready for Invert.
type Inverse struct {
	n int
	v [][]simd.Row // each panel from its diagonal down
}

// Invert sets a to the inverse of the factored matrix, reusing a's memory. If ctx ends, it soon leaves a unfinished.
func (a *Inverse) Invert(ctx context.Context, c *Cholesky) {
	n := c.u.N
	height := func(j int) int { return Padded(n) - j*lanes }
	if a.n != n {
		a.n = n
		a.v = newPanels(Panels(n), height)
	}
	parallel.For(len(a.v), Time(n*n*n/3), func(j int) {
		if ctx.Err() != nil {
			return
		}
		panel := allocated(a.v, j, height(j)) // the identity's, and then solved for
		clear(panel)
		for i := range Width(n, j) {
			panel[i][i] = 1
		}
		for top := j * lanes; top < n && ctx.Err() == nil; top += lanes {
			c.forward(panel, j*lanes, top, min(top+lanes, Padded(n)))
		}
	})
}

// SubtractTile takes from dst the tile of A⁻¹ in the rows of panel i and the columns of panel j ≤ i.
func (a *Inverse) SubtractTile(dst []simd.Row, i, j int) {
	left, right := a.v[i], a.v[j][(i-j)*lanes:]
	triangle := min(lanes, len(left)) // these rows of left are zero to the right of the diagonal
	for top := 0; top < len(dst); top += strip {
		simd.SubMulT(dst[top:], left[top:], top, right[top:triangle])
	}
	SubtractProduct(dst, left[triangle:], right[triangle:])
}

// Diagonal returns the diagonal of A⁻¹.
func (a *Inverse) Diagonal() []float64 {
	diagonal := make([]float64, len(a.v)*lanes)
	for j, panel := range a.v {
		simd.ColumnDots((*simd.Row)(diagonal[j*lanes:]), panel, panel)
	}
	return diagonal[:a.n]
}
