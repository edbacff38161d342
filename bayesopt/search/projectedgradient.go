package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/internal/xslices"
)

const (
	// firstSlide keeps a slider on the peak where it starts. No later step is aimed farther than longestSlide.
	firstSlide, longestSlide = 0.05, 2.0
	// A step that gains nothing is cut by slideCut. A slider has arrived when one is under shortestSlide.
	slideCut, shortestSlide = 4, 1e-6
	// slideEffort multiplies the steps of a climb, as a slider knows less of the curvature than L-BFGS does.
	slideEffort = 2
)

// A slider climbs within the linear rules, by the spectral projected gradient (Birgin, Martínez and Raydan, 2000).
// A step that leaves the region is projected back onto it, so edges and corners are met exactly.
type slider struct {
	acquisition.Peak
	gradient []float64
	rate     float64 // the next step is the gradient times this
}

// slide climbs from all the starts side by side, as if ordered parameters had no steps. It returns where each ended.
func (m *maximizer) slide(starts [][]float64, steps int) [][]float64 {
	sliders := make([]*slider, len(starts))
	for i, u := range starts {
		sliders[i] = &slider{Peak: acquisition.Peak{X: u, Score: math.Inf(-1)}}
	}
	moving, next := sliders, starts
	for step := 0; step < slideEffort*steps && len(moving) > 0; step++ {
		scores := make([]float64, len(next))
		gradients := xslices.Matrix(len(next), len(m.Region.Dims))
		m.surface(scores, gradients, next)
		for i, s := range moving {
			s.tell(acquisition.Peak{X: next[i], Score: scores[i]}, m.movablePart(gradients[i], next[i]))
		}
		moving, next = m.aim(moving)
	}
	ends := make([][]float64, len(sliders))
	for i, s := range sliders {
		ends[i] = s.X
	}
	return ends
}

// movablePart clears a gradient where the parameters cannot follow it.
func (m *maximizer) movablePart(gradient, u []float64) []float64 {
	for k, dim := range m.Region.Dims {
		if !isMovable(dim, u[k]) {
			gradient[k] = 0
		}
	}
	return gradient
}

// aim returns the sliders that can go on, and the point that each tries next.
func (m *maximizer) aim(sliders []*slider) (moving []*slider, next [][]float64) {
	for _, s := range sliders {
		if s.gradient == nil || !(s.rate > 0) || math.IsInf(s.rate, 0) {
			continue
		}
		u := slices.Clone(s.X)
		floats.AddScaled(u, s.rate, s.gradient)
		if m.Region.Slide(u) && !m.Region.Within(u, s.X, shortestSlide) {
			moving = append(moving, s)
			next = append(next, u)
		}
	}
	return moving, next
}

// tell moves to a point if that is higher, and sets the length of the next step.
func (s *slider) tell(tried acquisition.Peak, gradient []float64) {
	if !(tried.Score > s.Score) {
		s.rate /= slideCut
		return
	}
	steepness := floats.Norm(gradient, 2)
	rate := firstSlide / steepness
	if s.gradient != nil {
		var length, bend float64
		for k, v := range tried.X {
			if moved := v - s.X[k]; !math.IsNaN(moved) {
				length += moved * moved
				bend += moved * (s.gradient[k] - gradient[k])
			}
		}
		rate = slideCut * s.rate
		if bend > 0 {
			rate = length / bend // as Barzilai and Borwein choose it
		}
	}
	s.Peak = tried
	s.gradient = gradient
	s.rate = min(rate, longestSlide/steepness)
}
