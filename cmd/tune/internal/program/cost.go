package program

import (
	"slices"
	"time"

	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// limit is where a run is cut off. Only a time that tune measures has one: nothing says that a printed metric
// will not fall again.
func (r *Runner) limit(run placedRun) launch.Limit {
	if run.Limit == 0 || !launch.IsTime(r.definition.Cost) {
		return launch.Limit{}
	}
	const longest = 1e9 // seconds, which a Duration still holds
	seconds := min(run.Limit, longest)
	return launch.Limit{Metric: r.definition.Cost, Time: time.Duration(seconds * float64(time.Second))}
}

// isOnlyForCost reports whether the cost needs a metric, and no goal does. No fault of it may lose a result.
func (r *Runner) isOnlyForCost(name string) bool {
	return slices.Contains(r.definition.CostInputs(), name) && !slices.Contains(r.definition.Required(), name)
}

// neededMetrics are a job's Needs.
func (r *Runner) neededMetrics() []string {
	return slices.DeleteFunc(r.definition.Wanted(), func(name string) bool {
		return name == launch.WallTime && r.isOnlyForCost(name)
	})
}

// tellOfUnreadCost says, once, why a successful run has no cost.
func (r *Runner) tellOfUnreadCost(readings []metric.Reading, ends stepEnds) {
	for _, reading := range readings {
		if reading.Err != nil && r.isOnlyForCost(reading.Name) && !r.toldOfCost.Swap(true) {
			cause := r.explain(reading, ends)
			r.notef("The cost cannot be read: %s", r.scrubber.Replace(cause.Error()))
		}
	}
}
