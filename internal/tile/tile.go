// Package tile is how models compute with kernels: a square of covariances at a time, small
// enough for the first cache, and derivatives only as weighted sums.
package tile

import (
	"fmt"
	"math"

	"github.com/tune/tune/internal/simd"
)

// A Tile has room for the covariances between two Groups. The room is an allocation of its own,
// made on first use, so that it starts on a cache line and no vector straddles two.
type Tile struct{ room *[simd.Lanes]simd.Row }

// Rows returns the first n rows.
func (t *Tile) Rows(n int) []simd.Row {
	if t.room == nil {
		t.room = new([simd.Lanes]simd.Row)
	}
	return t.room[:n]
}

// All returns every row.
func (t *Tile) All() []simd.Row { return t.Rows(simd.Lanes) }

// A Group holds simd.Lanes points, one coordinate a row, so that vector lanes run across points.
type Group []simd.Row

// Set fills the group from up to simd.Lanes points. Spare lanes repeat the last point, so a
// kernel never sees an input that it was not given.
func (g Group) Set(points [][]float64) {
	for l := range simd.Lanes {
		point := points[min(l, len(points)-1)]
		if len(point) != len(g) {
			panic(fmt.Sprintf("a point has %d coordinates, and the model has %d inputs", len(point), len(g)))
		}
		for k, v := range point {
			g[k][l] = v
		}
	}
}

// Groups packs points.
func Groups(points [][]float64) []Group {
	var groups []Group
	for first := 0; first < len(points); first += simd.Lanes {
		g := make(Group, len(points[0]))
		g.Set(points[first:])
		groups = append(groups, g)
	}
	return groups
}

// Check reports the first way in which points are not a table of finite numbers.
func Check(points [][]float64) error {
	if len(points) == 0 || len(points[0]) == 0 {
		return fmt.Errorf("x is empty: at least one point with one coordinate is needed")
	}
	for i, point := range points {
		if len(point) != len(points[0]) {
			return fmt.Errorf("x is ragged: x[%d] has %d coordinates and x[0] has %d", i, len(point), len(points[0]))
		}
		for k, v := range point {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				return fmt.Errorf("x[%d][%d] is %v: inputs must be finite", i, k, v)
			}
		}
	}
	return nil
}

// An Evaluator computes one kernel for one goroutine.
type Evaluator interface {
	// Fill returns k(xᵢ, yₗ) for the first rows of x, which are whole strips. The result
	// belongs to the evaluator, and holds until the next Fill. With a nil x and one row, it is k(yₗ, yₗ).
	Fill(x, y Group, rows int) []simd.Row
	// Backward differentiates Σᵢ w[i][l]·k(xᵢ, yₗ), for the points of the last Fill. It adds the
	// gradient by each yₗ to byInput or, if that is nil, the gradient by hyperparameter to
	// Binding.Gradient. After a nil x, only the first is asked, and by k's second argument alone.
	Backward(w []simd.Row, byInput Group)
}

// A Binding ties an Evaluator to its inputs and hyperparameters.
type Binding struct {
	// Categorical tells, for each input, whether its values are only equal or unequal.
	Categorical []bool
	// Values are the hyperparameters. They may change between calls of Fill.
	Values []float64
	// Gradient has a row for each value, whose lanes add up to the derivative by its logarithm.
	Gradient []simd.Row
}

// Split returns the binding of the first n values, and that of the rest.
func (b Binding) Split(n int) (first, rest Binding) {
	return Binding{b.Categorical, b.Values[:n], b.Gradient[:n]}, Binding{b.Categorical, b.Values[n:], b.Gradient[n:]}
}
