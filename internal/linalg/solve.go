package linalg

import (
	"slices"

	"github.com/tune/tune/internal/simd"
)

// Forward overwrites a panel b, of Padded(n) rows, with U⁻ᵀb.
func (c *Cholesky) Forward(b []simd.Row) { c.forward(b, 0, 0, len(b)) }

// forward solves for the rows from to end-1. b starts at row origin, and is zero above it.
func (c *Cholesky) forward(b []simd.Row, origin, from, end int) {
	for top := from; top < end; top += strip {
		u, rows := c.u.panels[top/lanes], b[top-origin:]
		simd.SubMulT(rows, u[origin:], top%lanes, b[:top-origin])
		simd.SolveT(rows, u[top:], top%lanes)
	}
}

// Backward overwrites a panel b, of Padded(n) rows, with U⁻¹b.
func (c *Cholesky) Backward(b []simd.Row) {
	for j, u := range slices.Backward(c.u.panels) {
		first, end := j*lanes, len(u)
		for top := end - strip; top >= first; top -= strip {
			simd.SubMul(b[top:], u[top:], top-first+strip, b[top+strip:end])
			simd.Solve(b[top:], u[top:], top-first)
		}
		for top := 0; top < first; top += strip {
			simd.SubMul(b[top:], u[top:], 0, b[first:end])
		}
	}
}

// Solve returns A⁻¹b.
func (c *Cholesky) Solve(b []float64) []float64 {
	x := slices.Clone(b)
	var known, solved simd.Row
	for j, u := range c.u.panels {
		first, part := j*lanes, x[j*lanes:][:Width(c.u.N, j)]
		known = simd.Row{}
		simd.Combine(&known, x, u[:first])
		for i := range part {
			part[i] = (part[i] - known[i]) / u[first+i][i]
			simd.Combine(&known, part[i:], u[first+i:][:1])
		}
	}
	for j, u := range slices.Backward(c.u.panels) {
		first, part := j*lanes, x[j*lanes:][:Width(c.u.N, j)]
		for i := len(part) - 1; i >= 0; i-- {
			row, rest := u[first+i][:len(part)], part[i]
			for l := len(part) - 1; l > i; l-- {
				rest -= row[l] * part[l]
			}
			part[i] = rest / row[i]
		}
		copy(solved[:], part) // the first panel met is the only short one
		simd.SubRowDots(x[:first], u, &solved)
	}
	return x
}

// Correlate returns Uᵀz, which has covariance A when z is white noise.
func (c *Cholesky) Correlate(z []float64) []float64 {
	x := make([]float64, c.u.N)
	for j, u := range c.u.panels {
		first := j * lanes
		var sums simd.Row
		simd.Combine(&sums, z, u[:first])
		for i := range Width(c.u.N, j) {
			simd.Combine(&sums, z[first+i:], u[first+i:][:1])
			x[first+i] = sums[i]
		}
	}
	return x
}
