// Package tile is the contract between models and kernels. Covariances are computed a square tile at a time, which
// fits the L1 cache. Derivatives are taken in reverse mode, so no matrix of them is ever stored.
package tile

import (
	"errors"
	"fmt"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/xmath"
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

// Point returns the coordinates of the point in lane l.
func (g Group) Point(l int) []float64 {
	point := make([]float64, len(g))
	for k := range g {
		point[k] = g[k][l]
	}
	return point
}

// Groups packs points into as many groups as they need.
func Groups(points [][]float64) []Group {
	var groups []Group
	for first := 0; first < len(points); first += simd.Lanes {
		g := make(Group, len(points[0]))
		g.Set(points[first:])
		groups = append(groups, g)
	}
	return groups
}

// ErrEmpty reports that there are no points, or that they have no coordinates.
var ErrEmpty = errors.New("x is empty: at least one point with one coordinate is needed")

// Check reports the first way in which points are not a table of finite numbers.
func Check(points [][]float64) error {
	if len(points) == 0 || len(points[0]) == 0 {
		return ErrEmpty
	}
	for i, point := range points {
		if len(point) != len(points[0]) {
			return fmt.Errorf("x is ragged: x[%d] has %d coordinates and x[0] has %d", i, len(point), len(points[0]))
		}
		for k, v := range point {
			if !xmath.IsFinite(v) {
				return fmt.Errorf("x[%d][%d] is %v: inputs must be finite", i, k, v)
			}
		}
	}
	return nil
}
