package search

import (
	"math"
	"slices"
)

// farCandidates come from all over the space.
func (s step) farCandidates() [][]float64 {
	count := s.config.FarCandidates
	us := s.allowed(count, func(int) []float64 { return s.Region.Draw(1, s.rng) })
	if s.Region.Solver != nil {
		us = append(us, s.onBoundary(us)...)
	}
	if s.Region.Guides != nil && (len(us) < count || !s.Region.Solver.Covers()) { // draws may miss a thin part
		us = append(us, s.walker().Scatter(s.LatestSettings(), count-len(us))...)
	}
	return us
}

// mostStretch is enough to take most points to a vertex.
const mostStretch = 30

// onBoundary pushes settings apart, and projects them back onto the faces, edges and vertices of the linear rules.
// Parameters that an equality does not tie, if there is one, stay as they are.
func (s step) onBoundary(inside [][]float64) (us [][]float64) {
	hasTies := s.Region.HasTies()
	for _, from := range inside {
		u, other := slices.Clone(from), inside[s.rng.IntN(len(inside))]
		stretch := math.Pow(mostStretch, s.rng.Float64())
		for k, dim := range s.Region.Dims {
			if (dim.Tied || !hasTies) && !dim.Unordered && !math.IsNaN(other[k]) {
				u[k] += stretch * (from[k] - other[k])
			}
		}
		if s.Region.Project(u, s.rng) {
			us = append(us, u)
		}
	}
	return us
}

// nearCandidates lie about the leaders, and half of them about the first.
func (s step) nearCandidates(leaders [][]float64, count int) [][]float64 {
	us := s.allowed(count, func(i int) []float64 { return s.perturbed(leaders[i%2*s.rng.IntN(len(leaders))]) })
	if s.Region.Guides != nil {
		w := s.walker()
		us = append(us, w.Around(w.AllowedOf(leaders), count-len(us))...)
	}
	return us
}

// allowed draws until count settings keep the rules, or that has proved too rare.
func (s step) allowed(count int, draw func(i int) []float64) (us [][]float64) {
	const drawsEach = 8 // about the price of a setting that is reached by moves
	for i := 0; len(us) < count && i < drawsEach*count; i++ {
		if u := draw(i); s.Region.Project(u, s.rng) {
			us = append(us, u)
		}
	}
	return us
}

// shortestStep is the finest change that is drawn. The climb makes finer ones.
const shortestStep = 0.002

// perturbed moves anything from one of a setting's parameters to all, by a step of any size. Moving a random
// subset keeps candidates near in many dimensions (Regis and Shoemaker, 2013).
func (s step) perturbed(from []float64) []float64 {
	u := slices.Clone(from)
	share := math.Pow(float64(len(u)), -s.rng.Float64())
	size := math.Pow(shortestStep, s.rng.Float64())
	surely := s.rng.IntN(len(u))
	for k, dim := range s.Region.Dims {
		if k != surely && s.rng.Float64() > share {
			continue
		}
		switch {
		case dim.Unordered:
			if k == surely || s.rng.Float64() < size {
				u[k] = s.rng.Float64()
			}
		case k == surely && dim.Levels > 0:
			u[k] += max(size/2, 1/float64(dim.Levels)) * s.rng.NormFloat64()
		default:
			u[k] += size / 2 * s.rng.NormFloat64()
		}
	}
	return u
}

const (
	// An ordered parameter of up to fewLevels may move to any other, and one of more only to the next.
	fewLevels = 12
	// mostLevels of one parameter, and mostNeighbours in all, bound the cost of a sweep.
	mostLevels, mostNeighbours = 48, 240
)

// neighbours changes one discrete parameter at a time.
func (s step) neighbours(from [][]float64) (us [][]float64) {
	for _, base := range from {
		for k, dim := range s.Region.Dims {
			if dim.Levels < 2 || math.IsNaN(base[k]) {
				continue
			}
			at := dim.Level(base[k])
			levels := []int{max(at-1, 0), min(at+1, dim.Levels-1)}
			if dim.Unordered || dim.Levels <= fewLevels && !dim.Tied {
				levels = s.rng.Perm(dim.Levels)[:min(dim.Levels, mostLevels)]
			}
			for _, level := range levels {
				u := slices.Clone(base)
				u[k] = dim.At(level)
				if level != at && s.makeUpFor(u, k, level-at) {
					us = append(us, u)
				}
			}
		}
	}
	shuffle(us, s.rng)
	return append(us[:min(len(us), mostNeighbours)], s.describedNeighbours(from)...)
}

// mostDescribed bounds the values of described choices that one setting of a sweep is changed to.
const mostDescribed = 1008

// describedNeighbours goes through the long lists of described choices. Without descriptors, a few untried values
// stand for all; with them, any one may be far better than the rest.
func (s step) describedNeighbours(from [][]float64) (us [][]float64) {
	for k, dim := range s.Region.Dims {
		if dim.Descriptors == nil || dim.Levels <= mostLevels {
			continue
		}
		for _, base := range from {
			for _, level := range s.rng.Perm(dim.Levels)[:min(dim.Levels, mostDescribed)] {
				u := slices.Clone(base)
				u[k] = dim.At(level)
				if !math.IsNaN(base[k]) && s.Region.Snap(u, s.rng) {
					us = append(us, u)
				}
			}
		}
	}
	return us
}

// makeUpFor settles a setting whose parameter k has moved by some levels, and reports whether it is allowed. If k is
// tied, another that is tied moves the other way, and the solver sees to the rest.
func (s step) makeUpFor(u []float64, k, levels int) bool {
	if !s.Region.Dims[k].Tied {
		return s.Region.Snap(u, s.rng)
	}
	for _, partner := range s.rng.Perm(len(u)) {
		dim := s.Region.Dims[partner]
		if partner == k || !dim.Tied || dim.Unordered || dim.Levels == 0 || math.IsNaN(u[partner]) {
			continue
		}
		if level := dim.Level(u[partner]) - levels; 0 <= level && level < dim.Levels {
			u[partner] = dim.At(level)
			break
		}
	}
	return s.Region.Project(u, s.rng, k)
}
