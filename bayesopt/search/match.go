package search

import (
	"math"
	"slices"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
)

// leastDistance from a match keeps a bar above zero once a trial has hit the value.
const leastDistance = 1e-12

func (s step) hasMatch() bool {
	return slices.ContainsFunc(s.Outcomes, func(o history.OutcomeSpec) bool { return o.Match != nil })
}

// fantasizeMatch leaves the model as it is. If it believed that a pending trial hits the value, it would be sure of
// that trial's neighbours too, and a whole batch would go there. Instead, a point counts by the share of its variance
// that the pending and the failed trials would leave.
func (s step) fantasizeMatch(m *model.Model, failed, eligible []int, p pending) (fantasy, error) {
	x := s.InputsOf(eligible)
	for i, input := range p.x {
		if p.feasible[i] {
			x = append(x, input)
		}
	}
	f := fantasy{Model: m, known: m.ExpectedLosses(x)}

	taken := slices.Concat(p.x, s.InputsOf(failed))
	if len(taken) == 0 {
		return f, nil
	}
	later, err := m.Fantasize(taken, m.Means(taken))
	if err != nil {
		return fantasy{}, err
	}
	now := acquisition.Over(m, logVariance{}, 0)
	f.apart = s.sum([]acquisition.Surface{acquisition.Over(later, logVariance{}, 0), weighted(-1, now)})
	return f, nil
}

// logVariance scores a point by the logarithm of its variance.
type logVariance struct{}

func (f logVariance) Score(mean, std, best float64) float64 {
	return scoreOf(f.Slopes(mean, std, best))
}

func (logVariance) Slopes(_, std, _ float64) (score, byMean, byStd float64) {
	return 2 * math.Log(std+leastStd), 0, 2 / (std + leastStd)
}

// meritOf scores a point by what a model expects of it, with no thought of what a trial would teach.
func meritOf(m *model.Model) acquisition.Function {
	if m.Match == nil {
		return lowMean{}
	}
	return nearness{match: m.Warp.Apply(*m.Match)}
}

// nearness is minus the expected distance from a match, on the model's scale. Of the many settings whose mean is
// on the match, it prefers the surest.
type nearness struct{ match float64 }

func (f nearness) Score(mean, std, best float64) float64 { return scoreOf(f.Slopes(mean, std, best)) }

func (f nearness) Slopes(mean, std, _ float64) (score, byMean, byStd float64) {
	under := expectedImprovement(f.match, mean, max(std, leastStd)) // as |y - m| = (y - m) + 2·max(m - y, 0)
	return f.match - mean - 2*under.value, -1 - 2*under.byMean, -2 * under.byStd
}

// adapted lets a function that seeks low values seek a match.
func (f fantasy) adapted(function acquisition.Function) acquisition.Function {
	if f.Match == nil {
		return function
	}
	return onLogDistance{Function: function, match: f.Warp.Apply(*f.Match)}
}

// onLogDistance shows a function the logarithm of the distance from a match. On the distance itself, an optimistic
// bound would fall below zero wherever the model is unsure, and the search would never close in.
type onLogDistance struct {
	acquisition.Function
	match float64
}

func (f onLogDistance) Score(mean, std, best float64) float64 {
	return scoreOf(f.Slopes(mean, std, best))
}

// Slopes uses a mean and a deviation of the logarithm that are exact both on the match and far from it.
func (f onLogDistance) Slopes(mean, std, best float64) (score, byMean, byStd float64) {
	// For a standard normal Z, ln|Z| has the mean ln(typicalSize) and the deviation π/√8.
	const typicalSize, logSpread = 0.5298, math.Pi / (2 * math.Sqrt2)
	std = max(std, leastStd)
	miss := mean - f.match
	size, reach := math.Hypot(miss, typicalSize*std), math.Hypot(miss, std/logSpread)
	bar := math.Log(max(best, leastDistance))
	score, byLog, bySpread := acquisition.Slopes(f.Function, math.Log(size), std/reach, bar)
	byLog /= size * size
	bySpread /= reach * reach * reach
	byMean = byLog*miss - bySpread*std*miss
	byStd = byLog*typicalSize*typicalSize*std + bySpread*miss*miss
	return score, byMean, byStd
}

// kneeMultiple is how far a match's reference point lies from its value, in terms of the front's knee.
const kneeMultiple = 3

// closeIn draws the reference point of each match in, as the front's knee nears the ideal. Values can often be matched
// all at once, and a far reference point would then pay as much for a trial that hits one alone. Where the objectives
// do conflict, the knee stays far, and so does the reference point.
func (f *front) closeIn(fantasies []fantasy) {
	knee := math.Inf(1)
	for _, point := range f.points {
		furthest := leastDistance
		for j, loss := range point {
			if fantasies[j].Match == nil {
				loss -= f.ideal[j]
			}
			furthest = max(furthest, loss)
		}
		knee = min(knee, furthest)
	}
	for j, fantasy := range fantasies {
		if fantasy.Match == nil {
			continue
		}
		f.reference[j] = min(f.reference[j], kneeMultiple*knee)
		for _, point := range f.points {
			point[j] = min(point[j], f.reference[j])
		}
	}
}
