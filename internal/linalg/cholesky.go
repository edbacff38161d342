package linalg

import (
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
func (c *Cholesky) Grown(n int) *Cholesky { return &Cholesky{c.u.grown(n), c.u.N / lanes} }

// Factor computes the factor, and reports whether A is positive definite. fill writes A's
// panel j, as in Upper, and is called concurrently; entryCost is its time for one entry.
func (c *Cholesky) Factor(entryCost time.Duration, fill func(j int, panel []simd.Row)) bool {
	n, first := c.u.N, c.shared*lanes
	done := make([]parallel.Gate, len(c.u.panels))
	for j := c.shared; j < len(done); j++ {
		done[j].Shut()
	}
	var failed atomic.Bool
	corner := make([]simd.Row, strip) // one serves all, as each diagonal tile waits for the one before
	cost := Time((n*n*n-first*first*first)/3) + entryCost*time.Duration(n*n-first*first)/2
	parallel.For(len(done)-c.shared, cost, func(task int) {
		j := c.shared + task
		defer done[j].Open()
		if failed.Load() {
			return
		}
		panel := c.u.Panel(j)
		fill(j, panel)
		diagonal := pad(panel, j, Width(n, j))
		for i := range j {
			if done[i].Wait(); failed.Load() {
				return
			}
			c.forward(panel, 0, i*lanes, (i+1)*lanes)
		}
		if !factorDiagonal(panel, j*lanes, &diagonal, corner) {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// pad continues the matrix past its last column as the identity, and returns the panel's diagonal.
func pad(panel []simd.Row, j, width int) (diagonal simd.Row) {
	tile := panel[j*lanes:]
	if width < lanes {
		for i := range panel {
			clear(panel[i][width:])
		}
		for i := width; i < len(tile); i++ {
			tile[i] = simd.Row{}
			tile[i][i] = 1
		}
	}
	for i := range tile {
		diagonal[i] = tile[i][i]
	}
	return diagonal
}

// factorDiagonal finishes a panel whose rows above first are final. What it leaves under
// the diagonal is finite, and has no effect.
func factorDiagonal(panel []simd.Row, first int, diagonal *simd.Row, corner []simd.Row) bool {
	for top := first; top < len(panel); top += strip {
		column, rows := top-first, panel[top:top+strip]
		simd.SubMulT(rows, panel, column, panel[:top])
		for i := range corner {
			row := (*[strip]float64)(corner[i][:])
			copy(row[:], rows[i][column:])
			for p := range i {
				above := (*[strip]float64)(corner[p][:])
				for l := i; l < strip; l++ {
					row[l] -= above[i] * above[l]
				}
			}
			if !(row[i] > leastPivot*math.Abs(diagonal[column+i])) {
				return false
			}
			scale := 1 / math.Sqrt(row[i])
			for l := i; l < strip; l++ {
				row[l] *= scale
			}
		}
		simd.SolveT(rows, corner, 0)
	}
	return true
}

// LogDet is the logarithm of A's determinant.
func (c *Cholesky) LogDet() (sum float64) {
	for i := range c.u.N {
		sum += 2 * math.Log(c.u.panels[i/lanes][i][i%lanes])
	}
	return sum
}
