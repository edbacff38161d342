package acquisition

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tune/tune/internal/xslices"
)

// A Box bounds each coordinate, with both ends included.
type Box struct{ Lower, Upper []float64 }

func (b Box) width(k int) float64 { return b.Upper[k] - b.Lower[k] }

// check reports the first way in which the bounds are not finite and in order.
func (b Box) check() error {
	if len(b.Lower) == 0 || len(b.Lower) != len(b.Upper) {
		return fmt.Errorf("acquisition: the box has %d lower and %d upper bounds", len(b.Lower), len(b.Upper))
	}
	for k := range b.Lower {
		if width := b.width(k); !(width >= 0) || math.IsInf(width, 0) {
			return fmt.Errorf("acquisition: coordinate %d has the bounds [%v, %v]: they must be finite and in order",
				k, b.Lower[k], b.Upper[k])
		}
	}
	return nil
}

// sample draws points uniformly.
func (b Box) sample(count int, rng *rand.Rand) [][]float64 {
	points := xslices.Matrix(count, len(b.Lower))
	for k, lower := range b.Lower {
		width := b.width(k)
		for _, point := range points {
			point[k] = lower + width*rng.Float64()
		}
	}
	return points
}

// fromUnit sets x to the point of the box that a point of the unit cube stands for.
func (b Box) fromUnit(x, unit []float64) {
	for k, u := range unit {
		x[k] = min(b.Lower[k]+u*b.width(k), b.Upper[k]) // rounding may overshoot
	}
}
