package prune

import (
	"cmp"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// lengths tells from its setting how long a run is, on its curve's axis.
type lengths struct {
	// typical is the median of the complete runs, or 0 while there are too few to judge by.
	typical float64
	// laws are all those that the complete runs bear out. There is none if each ends when it sees fit.
	laws []law
}

// A law gives the length of a setting's run, or NaN if it cannot tell.
type law func(space.Point) float64

// A measuredRun is the length of a complete run.
type measuredRun struct {
	point  space.Point
	length float64
	stride float64 // from one report to the next
}

const (
	// leastComplete is the fewest complete runs that show whether lengths differ.
	leastComplete = 2
	// lengthSlack is the share by which a run may miss a law, as when an epoch's last batch is not full.
	lengthSlack = 0.1
	// leastRepeats is how many runs must be as long as an earlier one of the same value, for that to be no accident.
	leastRepeats = 3
	// leastForTrend runs show whether a parameter sets lengths that keep no exact law. Until then, nothing is known
	// of lengths that are widelyApart by a factor.
	leastForTrend = 5
	widelyApart   = 2
)

func lengthsIn(study *history.Snapshot, metric string) lengths {
	runs := measuredRuns(study, metric)
	if len(runs) < leastComplete {
		return lengths{}
	}
	sorted := make([]float64, len(runs))
	for i, r := range runs {
		sorted[i] = r.length
	}
	slices.Sort(sorted)
	laws := lawsOf(study.Definition.Params, runs)
	if len(laws) == 0 && len(runs) < leastForTrend && sorted[len(runs)-1] > widelyApart*sorted[0] {
		return lengths{}
	}
	return lengths{typical: sorted[len(runs)/2], laws: laws}
}

// measuredRuns gives the first complete runs, whose settings differ the most, and the latest.
func measuredRuns(study *history.Snapshot, metric string) []measuredRun {
	const ofEach = 24
	var runs []measuredRun
	for _, t := range study.Trials {
		curve := t.Curves[metric]
		if t.State == history.Complete && !t.Excluded && curve.Length() > 1 && curve.End() > 0 {
			stride := curve.End() / float64(curve.Length())
			runs = append(runs, measuredRun{point: t.Point, length: curve.End(), stride: stride})
		}
	}
	if len(runs) > 2*ofEach {
		return slices.Delete(runs, ofEach, len(runs)-ofEach)
	}
	return runs
}

// lawsOf finds the proportions that all runs keep, or else such tables, or else a trend.
func lawsOf(params []space.Spec, runs []measuredRun) []law {
	// The longest run is the least rounded.
	longest := slices.MaxFunc(runs, func(a, b measuredRun) int { return cmp.Compare(a.length, b.length) })
	shapes := proportions(params)
	var laws []law
	for _, shape := range shapes {
		if l := shape.times(longest.length / shape(longest.point)); allKeep(runs, l) {
			laws = append(laws, l)
		}
	}
	if len(laws) == 0 {
		laws = tables(params, runs)
	}
	if len(laws) == 0 && len(runs) >= leastForTrend {
		laws = trend(shapes, runs)
	}
	return laws
}

// of is the longest that a setting's run may be, so that in doubt a run is taken to have far to go.
// It is NaN if that is not known.
func (l lengths) of(p space.Point) float64 {
	if len(l.laws) == 0 {
		return cmp.Or(l.typical, math.NaN())
	}
	longest := 0.0
	for _, law := range l.laws {
		longest = max(longest, law(p))
	}
	return longest
}

// keeps reports whether a run is as long as a law says, but for a report or two at its start and end.
func (r measuredRun) keeps(l law) bool {
	return math.Abs(l(r.point)-r.length) <= r.stride+lengthSlack*r.length
}

func allKeep(runs []measuredRun, l law) bool {
	return !slices.ContainsFunc(runs, func(r measuredRun) bool { return !r.keeps(l) })
}

func (l law) times(factor float64) law { return func(p space.Point) float64 { return factor * l(p) } }

func constant(space.Point) float64 { return 1 }

// proportions lists the constant, and the products of one or two parameters or their inverses, such as the epochs
// over the batch size.
func proportions(params []space.Spec) []law {
	shapes := []law{constant}
	earlier := []law{constant}
	for _, spec := range params {
		own := []law{power(spec.Name, 1), power(spec.Name, -1)}
		for _, first := range own {
			for _, second := range earlier {
				shapes = append(shapes, func(p space.Point) float64 { return first(p) * second(p) })
			}
		}
		earlier = append(earlier, own...)
	}
	return shapes
}

func power(param string, exponent float64) law {
	return func(p space.Point) float64 {
		value, isNumber := space.Number(p[param])
		if !isNumber || value <= 0 {
			return math.NaN()
		}
		return math.Pow(value, exponent)
	}
}

// tables finds the laws by which each value of a parameter, such as the name of a data set, has its own length.
func tables(params []space.Spec, runs []measuredRun) []law {
	var laws []law
	for _, spec := range params {
		byValue := map[any]float64{}
		for _, r := range runs {
			byValue[r.point[spec.Name]] = r.length
		}
		l := func(p space.Point) float64 { return cmp.Or(byValue[p[spec.Name]], math.NaN()) }
		if len(runs)-len(byValue) >= leastRepeats && allKeep(runs, l) {
			laws = append(laws, l)
		}
	}
	return laws
}

// trend finds the shape that misses the lengths least, if that is by under half as much as a constant does.
// So a batch size counts also where runs end when they cease to gain.
func trend(shapes []law, runs []measuredRun) []law {
	_, least := fit(constant, runs)
	least /= 2
	var best []law
	for _, shape := range shapes {
		if l, miss := fit(shape, runs); miss < least {
			best, least = []law{l}, miss
		}
	}
	return best
}

// fit scales a shape to the median run, and sums by how much it then misses the logarithms of the lengths.
func fit(shape law, runs []measuredRun) (fitted law, miss float64) {
	logRatios := make([]float64, len(runs))
	for i, r := range runs {
		logRatios[i] = math.Log(r.length / shape(r.point))
	}
	slices.Sort(logRatios)
	median := logRatios[len(runs)/2]
	for _, logRatio := range logRatios {
		miss += math.Abs(logRatio - median)
	}
	return shape.times(math.Exp(median)), miss
}
