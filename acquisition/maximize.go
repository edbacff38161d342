package acquisition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/internal/lbfgs"
)

// A Box bounds each coordinate, with both ends included.
type Box struct{ Lower, Upper []float64 }

// A Peak is a point and its score.
type Peak struct {
	X     []float64
	Score float64
}

// Options set the effort of Maximize. The zero value works.
type Options struct {
	Samples int // random points to score; the default is 1,024
	Starts  int // how many of the best of them to climb from; the default is 24
	Steps   int // evaluations in each climb; the default is 60
	Seed    uint64
}

// Maximize finds the highest point of a surface, by climbing from the best of many random points.
func Maximize(ctx context.Context, surface Surface, box Box, options Options) (Peak, error) {
	if len(box.Lower) == 0 || len(box.Lower) != len(box.Upper) {
		return Peak{}, fmt.Errorf("acquisition: the box has %d lower and %d upper bounds", len(box.Lower), len(box.Upper))
	}
	rng, x := rand.New(rand.NewPCG(options.Seed, 0)), matrix(cmp.Or(options.Samples, 1024), len(box.Lower))
	for k, lower := range box.Lower {
		width := box.Upper[k] - lower
		if !(width >= 0) || math.IsInf(width, 0) {
			return Peak{}, fmt.Errorf("acquisition: coordinate %d has the bounds [%v, %v]: they must be finite and in order", k, lower, box.Upper[k])
		}
		for _, point := range x {
			point[k] = lower + width*rng.Float64()
		}
	}
	starts := Rank(surface, x)
	if len(starts) == 0 {
		return Peak{}, errors.New("acquisition: no point of the box has a finite score")
	}
	starts = starts[:min(len(starts), cmp.Or(options.Starts, 24))]
	if err := ctx.Err(); err != nil {
		return Peak{}, err
	}
	peaks := Climb(surface, starts, func([]float64) Box { return box }, cmp.Or(options.Steps, 60))
	return slices.MinFunc(peaks, highestFirst), nil
}

// Rank scores points, and returns those with a finite score from the highest down.
func Rank(surface Surface, x [][]float64) []Peak {
	scores, peaks := make([]float64, len(x)), make([]Peak, 0, len(x))
	surface(scores, nil, x)
	for i, score := range scores {
		if !math.IsNaN(score) && !math.IsInf(score, 0) {
			peaks = append(peaks, Peak{x[i], score})
		}
	}
	slices.SortFunc(peaks, highestFirst)
	return peaks
}

func highestFirst(a, b Peak) int { return cmp.Compare(b.Score, a.Score) }

// Climb ascends from all the starts side by side, each within the box that bounds gives for it,
// by up to steps evaluations of L-BFGS. It returns where each ended.
func Climb(surface Surface, starts []Peak, bounds func(start []float64) Box, steps int) []Peak {
	if len(starts) == 0 {
		return nil
	}
	dim := len(starts[0].X)
	climbers := make([]climber, len(starts))
	for i, start := range starts {
		climbers[i] = newClimber(start.X, bounds(start.X))
	}
	active, scores := slices.Clone(climbers), make([]float64, len(starts))
	x, gradients := matrix(len(starts), dim), matrix(len(starts), dim)
	for ; steps > 0 && len(active) > 0; steps-- {
		for i, c := range active {
			c.place(x[i], c.Next())
		}
		surface(scores[:len(active)], gradients[:len(active)], x[:len(active)])
		for i, c := range active {
			for k := range dim {
				gradients[i][k] *= c.box.Lower[k] - c.box.Upper[k]
			}
			c.Tell(-scores[i], gradients[i])
		}
		active = slices.DeleteFunc(active, func(c climber) bool { return c.Next() == nil })
	}
	peaks := make([]Peak, len(starts))
	for i, c := range climbers {
		unit, value := c.Best()
		c.place(x[i], unit)
		peaks[i] = Peak{x[i], -value}
	}
	return peaks
}

// A climber works in its box's unit cube, so that the units of the coordinates do not matter.
type climber struct {
	*lbfgs.Search
	box Box
}

func newClimber(start []float64, box Box) climber {
	rows := matrix(3, len(start))
	unit, lower, upper := rows[0], rows[1], rows[2]
	for k, v := range start {
		if width := box.Upper[k] - box.Lower[k]; width > 0 {
			unit[k], upper[k] = (v-box.Lower[k])/width, 1
		}
	}
	return climber{lbfgs.New(unit, lbfgs.Settings{Lower: lower, Upper: upper, FirstStep: 0.02, MaxStep: 0.3, Tolerance: 1e-9}), box}
}

func (c climber) place(x, unit []float64) {
	for k, u := range unit {
		x[k] = min(c.box.Lower[k]+u*(c.box.Upper[k]-c.box.Lower[k]), c.box.Upper[k])
	}
}
