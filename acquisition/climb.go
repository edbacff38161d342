package acquisition

import (
	"fmt"
	"slices"

	"github.com/tune/tune/internal/lbfgs"
	"github.com/tune/tune/internal/xslices"
)

const (
	// These limit a climb's steps, as shares of the box. They are short, so that a climb stays on the peak
	// where it starts, and different starts find different peaks.
	firstStep = 0.02
	maxStep   = 0.3
	// scoreTolerance ends a climb. It is far below any difference of scores that matters.
	scoreTolerance = 1e-9
)

// Climb ascends from all the starts side by side, each within the box that bounds gives for it,
// by up to steps evaluations of L-BFGS. It returns where each ended.
func Climb(surface Surface, starts []Peak, bounds func(start []float64) Box, steps int) []Peak {
	if len(starts) == 0 {
		return nil
	}
	climbers := make([]climber, len(starts))
	for i, start := range starts {
		climbers[i] = newClimber(start.X, bounds(start.X))
	}

	dim := len(starts[0].X)
	x := xslices.Matrix(len(starts), dim)
	scores := make([]float64, len(starts))
	gradients := xslices.Matrix(len(starts), dim)
	active := slices.Clone(climbers)
	for step := 0; step < steps && len(active) > 0; step++ {
		for i, c := range active {
			c.box.fromUnit(x[i], c.search.Next())
		}
		n := len(active)
		surface(scores[:n], gradients[:n], x[:n])
		for i, c := range active {
			c.tell(scores[i], gradients[i])
		}
		active = slices.DeleteFunc(active, climber.done)
	}

	peaks := make([]Peak, len(starts))
	for i, c := range climbers {
		unit, negatedScore := c.search.Best()
		c.box.fromUnit(x[i], unit)
		peaks[i] = Peak{X: x[i], Score: -negatedScore}
	}
	return peaks
}

// A climber minimizes the negated score in its box's unit cube, so that the units of the coordinates do not matter.
type climber struct {
	search *lbfgs.Search
	box    Box
}

func newClimber(start []float64, box Box) climber {
	if len(box.Lower) != len(start) || len(box.Upper) != len(start) {
		panic(fmt.Sprintf("acquisition: a start has %d coordinates, and its box %d lower and %d upper bounds",
			len(start), len(box.Lower), len(box.Upper)))
	}
	rows := xslices.Matrix(3, len(start))
	unitStart, lower, upper := rows[0], rows[1], rows[2]
	for k, v := range start {
		if width := box.width(k); width > 0 { // otherwise the coordinate is held at zero
			unitStart[k] = (v - box.Lower[k]) / width
			upper[k] = 1
		}
	}
	search := lbfgs.New(unitStart, lbfgs.Settings{
		Lower:     lower,
		Upper:     upper,
		FirstStep: firstStep,
		MaxStep:   maxStep,
		Tolerance: scoreTolerance,
	})
	return climber{search: search, box: box}
}

// tell passes on the score at the search's next point, and its gradient, which it overwrites.
func (c climber) tell(score float64, gradient []float64) {
	for k := range gradient {
		gradient[k] *= c.box.Lower[k] - c.box.Upper[k] // negated, and by the unit coordinate
	}
	c.search.Tell(-score, gradient)
}

func (c climber) done() bool { return c.search.Next() == nil }
