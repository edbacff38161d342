package linalg

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
)

// A pivot under this share of its diagonal entry is mostly rounding error.
const leastPivot = 1e-14

// Cholesky is the factor U of A = UᵀU.
type Cholesky struct {
	u      Upper
	shared int // leading panels that belong to a smaller factor, and are final
}

// NewCholesky makes room for the factor of an n×n matrix.
func NewCholesky(n int) *Cholesky { return &Cholesky{u: NewUpper(n)} }

// Grown makes room for the factor of an n×n matrix that begins with c's. Factor then takes
// O(n²) for each panel of new columns, and leaves c as it is.
func (c *Cholesky) Grown(n int) *Cholesky {
	return &Cholesky{u: c.u.grown(n), shared: c.u.N / lanes}
}

// Factor computes the factor, and reports whether A is positive definite. fill writes A's
// panel j, as in Upper, and is called concurrently; entryCost is its time for one entry. If ctx ends, it soon
// gives up, and reports false. After false, the only thing to do with c is to factor again.
//
// The algorithm is blocked and left-looking. Each panel is a task, which solves against the earlier panels
// as they become final, and then factors its tile on the diagonal.
func (c *Cholesky) Factor(ctx context.Context, entryCost time.Duration, fill func(j int, panel []simd.Row)) bool {
	final := make([]parallel.Gate, len(c.u.panels))
	for j := c.shared; j < len(final); j++ {
		final[j].Shut()
	}
	var failed atomic.Bool
	givesUp := func() bool {
		if ctx.Err() != nil {
			failed.Store(true)
		}
		return failed.Load()
	}
	block := make([]simd.Row, strip) // one serves all, as each diagonal tile waits for the one before

	parallel.For(len(final)-c.shared, c.factorCost(entryCost), func(task int) {
		j := c.shared + task
		defer final[j].Open()
		if givesUp() {
			return
		}
		panel := c.u.Panel(j)
		fill(j, panel)
		pad(panel, j, Width(c.u.N, j))
		diagonal := diagonalOf(panel, j)
		for i := range j {
			final[i].Wait()
			if givesUp() {
				return
			}
			c.forward(panel, 0, i*lanes, (i+1)*lanes)
		}
		if !factorDiagonalTile(panel, j*lanes, &diagonal, block) {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// factorCost guesses the time to fill and factor the panels that are not shared.
func (c *Cholesky) factorCost(entryCost time.Duration) time.Duration {
	n := c.u.N
	old := c.shared * lanes
	factoring := Time((n*n*n - old*old*old) / 3)
	filling := entryCost * time.Duration(n*n-old*old) / 2
	return factoring + filling
}

// pad continues the matrix past its last column as the identity, in a panel j of the given width.
func pad(panel []simd.Row, j, width int) {
	if width == lanes {
		return
	}
	for i := range panel {
		clear(panel[i][width:])
	}
	tile := panel[j*lanes:]
	for i := width; i < len(tile); i++ {
		tile[i] = simd.Row{}
		tile[i][i] = 1
	}
}

// diagonalOf returns the matrix's diagonal entries in panel j.
func diagonalOf(panel []simd.Row, j int) (diagonal simd.Row) {
	tile := panel[j*lanes:]
	for i := range tile {
		diagonal[i] = tile[i][i]
	}
	return diagonal
}

// factorDiagonalTile finishes a panel whose rows above first are final, a strip at a time. What it leaves under
// the diagonal is finite, and has no effect. diagonal holds A's own entries, and block is scratch space.
func factorDiagonalTile(panel []simd.Row, first int, diagonal *simd.Row, block []simd.Row) bool {
	SubtractProduct(panel[first:], panel, panel[:first])
	for top := first; top < len(panel); top += strip {
		column := top - first
		rows := panel[top : top+strip]
		simd.SubMulT(rows, panel[first:], column, panel[first:top])
		if !factorBlock(block, rows, column, diagonal) {
			return false
		}
		simd.SolveT(rows, block, 0)
	}
	return true
}

// factorBlock is the unblocked algorithm. It factors the square that starts at a column of a strip into dst,
// and reports whether every pivot was large enough.
func factorBlock(dst, rows []simd.Row, column int, diagonal *simd.Row) bool {
	for i := range dst {
		row := (*[strip]float64)(dst[i][:])
		copy(row[:], rows[i][column:])
		for p := range i {
			above := (*[strip]float64)(dst[p][:])
			for l := i; l < strip; l++ {
				row[l] -= above[i] * above[l]
			}
		}
		pivot := row[i]
		if !(pivot > leastPivot*math.Abs(diagonal[column+i])) {
			return false
		}
		scale := 1 / math.Sqrt(pivot)
		for l := i; l < strip; l++ {
			row[l] *= scale
		}
	}
	return true
}

// LogDet is the logarithm of A's determinant.
func (c *Cholesky) LogDet() float64 {
	sum := 0.0
	for i := range c.u.N {
		sum += 2 * math.Log(c.u.panels[i/lanes][i][i%lanes])
	}
	return sum
}
