package surrogate

import (
	"context"
	"fmt"
	"slices"

	"github.com/tune/tune/internal/tile"
)

// pack is tile.Groups, for points that may be too many to pack without heeding ctx.
func pack(ctx context.Context, x [][]float64) ([]tile.Group, error) {
	const pointsBetweenChecks = 1000 * lanes
	var groups []tile.Group
	for chunk := range slices.Chunk(x, pointsBetweenChecks) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		groups = append(groups, tile.Groups(chunk)...)
	}
	return groups, nil
}

// on returns the gram of the same kernel on other points.
func (g gram) on(x [][]float64) gram {
	g.n = len(x)
	g.groups = tile.Groups(x)
	return g
}

// withPoints returns the gram of the old points and then the new ones.
func (g gram) withPoints(x [][]float64) (gram, error) {
	if err := tile.Check(x); err != nil {
		return gram{}, err
	}
	if len(x[0]) != g.dim {
		return gram{}, fmt.Errorf("the new points have %d coordinates, and the model has %d inputs", len(x[0]), g.dim)
	}
	// Full groups are shared. The points of a last, partial one are packed again with the new ones.
	full := g.n / lanes
	leftover := make([][]float64, g.n%lanes)
	for l := range leftover {
		leftover[l] = g.groups[full].Point(l)
	}
	repacked := tile.Groups(append(leftover, x...))
	g.groups = slices.Concat(g.groups[:full], repacked)
	g.n += len(x)
	return g, nil
}

// coordinate returns input k of point i.
func (g *gram) coordinate(i, k int) float64 { return g.groups[i/lanes][k][i%lanes] }

// point returns a copy of point i.
func (g gram) point(i int) []float64 { return g.groups[i/lanes].Point(i % lanes) }

// points returns a copy of all points.
func (g gram) points() [][]float64 {
	points := make([][]float64, g.n)
	for i := range points {
		points[i] = g.point(i)
	}
	return points
}

// pointsAt returns a copy of the points with these indexes.
func (g gram) pointsAt(indexes []int) [][]float64 {
	points := make([][]float64, len(indexes))
	for i, index := range indexes {
		points[i] = g.point(index)
	}
	return points
}
