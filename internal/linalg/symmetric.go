// Package linalg factors, solves and inverts symmetric positive definite matrices.
//
// A matrix lives in panels of simd.Lanes columns, the form that the matrix micro-kernel reads,
// so nothing is ever packed and only one triangle is stored. A tile is simd.Lanes rows of a panel,
// and a strip is simd.Strip rows. Each panel is computed by one task in a fixed order, so results
// do not depend on the number of threads.
package linalg

import (
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/simd"
)

const (
	lanes = simd.Lanes
	strip = simd.Strip
)

// Panels is the number of panels that hold n columns.
func Panels(n int) int { return (n + lanes - 1) / lanes }

// Padded rounds a number of rows up to whole strips.
func Padded(n int) int { return (n + strip - 1) / strip * strip }

// Width is the number of the n columns that lie in panel j.
func Width(n, j int) int { return min(lanes, n-j*lanes) }

// Height is the number of rows in panel j of an n×n Upper.
func Height(n, j int) int { return min((j+1)*lanes, Padded(n)) }

// Time guesses how long floating-point operations take, to decide on using more cores.
func Time(flops int) time.Duration {
	const flopsPerNanosecond = 64 // about the peak of a core with AVX-512
	return time.Duration(flops / flopsPerNanosecond)
}

// Upper holds the columns of an n×n matrix down to the end of the diagonal's tile.
type Upper struct {
	N      int
	panels [][]simd.Row
}

// NewUpper returns a zero matrix.
func NewUpper(n int) Upper { return Upper{}.grown(n) }

// grown returns an n×n matrix that shares u's whole panels, and is zero after them.
func (u Upper) grown(n int) Upper {
	whole := u.N / lanes
	rest := newPanels(Panels(n)-whole, func(j int) int { return Height(n, whole+j) })
	return Upper{N: n, panels: append(u.panels[:whole:whole], rest...)}
}

// mostRowsAtOnce, about 25 MB, limits an allocation. Clearing one takes a single core, and cannot be cancelled.
const mostRowsAtOnce = 1 << 17

// newPanels makes one allocation for them all, which costs the collector far less than one each.
// If they are too large for that, it leaves each to allocated.
func newPanels(count int, height func(j int) int) [][]simd.Row {
	total := 0
	for j := range count {
		total += height(j)
	}
	panels := make([][]simd.Row, count)
	if total > mostRowsAtOnce {
		return panels
	}
	rows := make([]simd.Row, total)
	for j := range panels {
		h := height(j)
		panels[j] = rows[:h:h]
		rows = rows[h:]
	}
	return panels
}

// allocated returns panel j, and first makes it if newPanels has not.
func allocated(panels [][]simd.Row, j, height int) []simd.Row {
	if panels[j] == nil {
		panels[j] = make([]simd.Row, height)
	}
	return panels[j]
}

// Panel returns panel j. The first call for a panel counts as a write to it.
func (u Upper) Panel(j int) []simd.Row { return allocated(u.panels, j, Height(u.N, j)) }

// MulVec returns A·x, for the symmetric matrix A whose upper part is u.
func (u Upper) MulVec(x []float64) []float64 {
	product := make([]float64, u.N)
	for j := range u.panels {
		panel := u.Panel(j)
		first := j * lanes
		part := x[first:][:Width(u.N, j)]

		// By symmetry the panel's columns are rows of A, as far as the end of the diagonal's tile.
		var sums simd.Row
		simd.Combine(&sums, x, panel[:first+len(part)])
		copy(product[first:], sums[:])

		// Its rows above that tile continue the earlier rows of A.
		var negated simd.Row
		floats.ScaleTo(negated[:len(part)], -1, part)
		simd.SubRowDots(product[:first], panel, &negated)
	}
	return product
}

// SubtractProduct does c -= aᵀb, over all the rows of b. c is a tile, or its first strips.
func SubtractProduct(c, a, b []simd.Row) {
	for top := 0; top < len(b); top += simd.Depth {
		end := min(top+simd.Depth, len(b))
		simd.SubMulTile(c, a[top:end], b[top:end])
	}
}
