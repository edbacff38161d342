package field

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bench/trials/score"
	"github.com/tune/tune/internal/xslices"
)

// A group is some problems that share a row of a report.
type group struct {
	title    string
	problems []Problem
}

// byLookup gives the exact tables and the nearest-row ones, where there are any.
func byLookup(problems []Problem) []group {
	groups := []group{
		{title: "exact tables", problems: xslices.Filter(problems, Problem.Exact)},
		{title: "nearest row", problems: xslices.Filter(problems, func(p Problem) bool { return !p.Exact() })},
	}
	return xslices.Filter(groups, func(g group) bool { return len(g.problems) > 0 })
}

func byFamily(problems []Problem) []group {
	members := map[string][]Problem{}
	for _, p := range problems {
		members[p.Family()] = append(members[p.Family()], p)
	}
	var families []group
	for _, name := range slices.Sorted(maps.Keys(members)) {
		families = append(families, group{title: name, problems: members[name]})
	}
	return families
}

// A span picks a part of the budget.
type span func(score.Curve) score.Curve

func wholeBudget(c score.Curve) score.Curve { return c }

// logRegrets gives one figure for each seed: the log regret, averaged over a span of the budget, then over the
// problems of each family, then over the families. It varies less than a speed-up, as it uses every trial of each run.
func logRegrets(problems []Problem, runs Runs, seeds []int, part span) []float64 {
	families := byFamily(problems)
	bySeed := make([]float64, len(seeds))
	for _, family := range families {
		weight := 1 / float64(len(families)*len(family.problems))
		for _, p := range family.problems {
			for i, seed := range seeds {
				curve := p.progress(runs[p.Name][seed])
				bySeed[i] += weight * stat.Mean(part(curve), nil)
			}
		}
	}
	return bySeed
}

// logRegretChanges gives our logRegrets less theirs. Runs of one seed start alike, so much of their luck cancels.
func logRegretChanges(problems []Problem, ours, theirs Runs, seeds []int, part span) []float64 {
	changes := logRegrets(problems, ours, seeds, part)
	floats.Sub(changes, logRegrets(problems, theirs, seeds, part))
	return changes
}

// sharedSeeds lists the seeds with which each optimizer has a run on every problem.
func sharedSeeds(problems []Problem, optimizers ...Runs) []int {
	seeds := optimizers[0].seeds(problems[0])
	for _, runs := range optimizers {
		for _, p := range problems {
			seeds = xslices.Filter(seeds, func(seed int) bool { return runs[p.Name][seed] != nil })
		}
	}
	return seeds
}

// meanAndError writes the mean of the seeds' figures, and its standard error. Seeds are the unit because they are
// independent, which the runs of one seed on related tables are not.
func meanAndError(bySeed []float64) string {
	mean, deviation := stat.MeanStdDev(bySeed, nil)
	standardError := deviation / math.Sqrt(float64(len(bySeed)))
	return fmt.Sprintf("%6s ± %s", figure(mean, 3), figure(standardError, 3))
}

// figure writes a number, or a dash where there is none.
func figure(number float64, decimals int) string {
	if math.IsNaN(number) {
		return "-"
	}
	return fmt.Sprintf("%.*f", decimals, number)
}
