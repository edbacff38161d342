package linalg

import (
	"context"
	"slices"

	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
)

// Forward overwrites a panel b, of Padded(n) rows, with U⁻ᵀb.
func (c *Cholesky) Forward(b []simd.Row) { c.forward(b, 0, 0, len(b)) }

// forward is forward substitution in the rows first to end-1. b starts at row origin, and is zero above it.
// Both first and origin start a tile.
func (c *Cholesky) forward(b []simd.Row, origin, first, end int) {
	for top := first; top < end; top += lanes {
		u := c.u.panels[top/lanes]
		tile := b[top-origin : min(top+lanes, end)-origin]
		SubtractProduct(tile, u[origin:], b[:top-origin])
		for row := 0; row < len(tile); row += strip {
			simd.SubMulT(tile[row:], u[top:], row, tile[:row])
			simd.SolveT(tile[row:], u[top+row:], row)
		}
	}
}

// Backward overwrites a panel b, of Padded(n) rows, with U⁻¹b.
func (c *Cholesky) Backward(b []simd.Row) {
	for j := range slices.Backward(c.u.panels) {
		c.backward(b, j)
	}
}

// backward is the step of back substitution that uses panel j of U.
func (c *Cholesky) backward(b []simd.Row, j int) {
	u := c.u.panels[j]
	first, end := j*lanes, len(u)
	// Solve with the tile on the diagonal, from its last strip up.
	for top := end - strip; top >= first; top -= strip {
		simd.SubMul(b[top:], u[top:], top-first+strip, b[top+strip:end])
		simd.Solve(b[top:], u[top:], top-first)
	}
	// Take the solved rows out of those above.
	for top := 0; top < first; top += strip {
		simd.SubMul(b[top:], u[top:], 0, b[first:end])
	}
}

// Solve returns A⁻¹b. If ctx ends, it soon returns something else.
func (c *Cholesky) Solve(ctx context.Context, b []float64) []float64 {
	rows := RowsOf(b)
	c.ForwardVector(ctx, rows)
	x := make([]float64, len(b))
	for j := range rows {
		copy(x[j*lanes:], rows[j][:])
	}
	c.backwardVector(ctx, x)
	return x
}

// fewVectors are quicker to solve for one by one than in a panel.
const fewVectors = 3

// SolveAll is Solve for several vectors.
func (c *Cholesky) SolveAll(ctx context.Context, vectors [][]float64) [][]float64 {
	solved := make([][]float64, len(vectors))
	if len(vectors) <= fewVectors {
		for i, b := range vectors {
			solved[i] = c.Solve(ctx, b)
		}
		return solved
	}
	n := c.u.N
	parallel.For(Panels(len(vectors)), Time(2*n*n*len(vectors)), func(j int) {
		first, width := j*lanes, Width(len(vectors), j)
		panel := make([]simd.Row, Padded(n))
		for l := range width {
			for i, v := range vectors[first+l] {
				panel[i][l] = v
			}
		}
		for top := 0; top < n && ctx.Err() == nil; top += lanes {
			c.forward(panel, 0, top, min(top+lanes, len(panel)))
		}
		for k := len(c.u.panels) - 1; k >= 0 && ctx.Err() == nil; k-- {
			c.backward(panel, k)
		}
		for l := range width {
			solved[first+l] = make([]float64, n)
			for i := range n {
				solved[first+l][i] = panel[i][l]
			}
		}
	})
	return solved
}

// RowsOf cuts a vector into a row for each panel, padded with zeros.
func RowsOf(v []float64) []simd.Row {
	rows := make([]simd.Row, Panels(len(v)))
	for j := range rows {
		copy(rows[j][:], v[j*lanes:])
	}
	return rows
}

// ForwardVector overwrites a vector x, which is cut as by RowsOf, with U⁻ᵀx. It clears the padding.
// If ctx ends, it soon leaves x unfinished.
func (c *Cholesky) ForwardVector(ctx context.Context, x []simd.Row) {
	for j, u := range c.u.panels {
		if ctx.Err() != nil {
			return
		}
		simd.SolveRowT(&x[j], x[:j], u)
		clear(x[j][Width(c.u.N, j):])
	}
}

// backwardVector overwrites x with U⁻¹x.
func (c *Cholesky) backwardVector(ctx context.Context, x []float64) {
	var solved simd.Row
	for j, u := range slices.Backward(c.u.panels) {
		if ctx.Err() != nil {
			return
		}
		first := j * lanes
		part := x[first:][:Width(c.u.N, j)]
		for i := len(part) - 1; i >= 0; i-- {
			row := u[first+i][:len(part)]
			rest := part[i]
			for l := len(part) - 1; l > i; l-- {
				rest -= row[l] * part[l]
			}
			part[i] = rest / row[i]
		}
		copy(solved[:], part) // only the first panel met is short, so the spare lanes are still zero
		simd.SubRowDots(x[:first], u, &solved)
	}
}

// Correlate returns Uᵀz, which has covariance A when z is white noise.
func (c *Cholesky) Correlate(z []float64) []float64 {
	x := make([]float64, c.u.N)
	for j, u := range c.u.panels {
		first := j * lanes
		var sums simd.Row
		simd.Combine(&sums, z, u[:first])
		for i := range Width(c.u.N, j) { // a row at a time, as each column ends on the diagonal
			simd.Combine(&sums, z[first+i:], u[first+i:][:1])
			x[first+i] = sums[i]
		}
	}
	return x
}

// SolveUpper returns U⁻¹b. If ctx ends, it soon returns something else.
func (c *Cholesky) SolveUpper(ctx context.Context, b []float64) []float64 {
	x := slices.Clone(b)
	c.backwardVector(ctx, x)
	return x
}
