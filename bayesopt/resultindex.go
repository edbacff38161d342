package bayesopt

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// A resultIndex finds the trial that already has a result, or had it before it was amended, in the sense of
// sameResult. A lookup takes the same time however many trials share a setting.
type resultIndex struct {
	encoding *space.Encoding
	metrics  []string
	// subsets lists which of the metrics the trials have: those from before a constraint was added lack one.
	subsets [][]string
	trials  map[uint64][]int // numbers in rising order, by key and group
	seed    maphash.Seed     // of the groups' hashes
}

func newResultIndex(l *ledger) *resultIndex {
	x := &resultIndex{
		encoding: l.schema.encoding,
		metrics:  l.schema.required,
		trials:   make(map[uint64][]int, len(l.trials)),
		seed:     maphash.MakeSeed(),
	}
	for _, t := range l.trials {
		x.add(t.Number, t.RunID, t.Outcome)
		for _, change := range t.Changes {
			if change.Cause == causeAmended {
				x.add(t.Number, t.RunID, change.Outcome)
			}
		}
	}
	return x
}

func (x *resultIndex) add(number int, runID string, o Outcome) {
	subset := comparedMetrics(x.metrics, o)
	if !o.State.Finished() || (o.State == Complete && len(subset) == 0) {
		return
	}
	if !slices.ContainsFunc(x.subsets, func(known []string) bool { return slices.Equal(known, subset) }) {
		x.subsets = append(x.subsets, subset)
	}
	key := x.key(o, subset)
	groups := []string{runID}
	if runID != "" {
		groups = append(groups, anyRun)
	}
	for _, group := range groups {
		inGroup := key ^ maphash.String(x.seed, group)
		x.trials[inGroup] = append(x.trials[inGroup], number)
	}
}

// anyRun groups all the trials that have a run's id, for the results that have none.
const anyRun = "\x00"

// take returns the first trial that holds a result, and forgets it, as each answers for one entry.
// A result with a run's id is not held by a trial with another.
func (x *resultIndex) take(o Outcome, runID string) (int, bool) {
	var first int
	var firstKey uint64
	for _, subset := range x.subsets {
		key := x.key(o, subset)
		for _, group := range []string{"", cmp.Or(runID, anyRun)} {
			inGroup := key ^ maphash.String(x.seed, group)
			numbers := x.trials[inGroup]
			if len(numbers) > 0 && (first == 0 || numbers[0] < first) {
				first, firstKey = numbers[0], inGroup
			}
		}
	}
	if first == 0 {
		return 0, false
	}
	x.trials[firstKey] = x.trials[firstKey][1:]
	return first, true
}

// key identifies an outcome's setting, its state, and a subset of its metrics.
func (x *resultIndex) key(o Outcome, subset []string) uint64 {
	state := slices.Index([]State{Complete, Failed, Stopped}, o.State)
	values := append(x.encoding.Encode(o.Point), float64(state))
	for _, name := range x.metrics {
		if slices.Contains(subset, name) {
			values = append(values, o.Metrics[name])
		} else {
			values = append(values, math.NaN())
		}
	}
	return space.Key(values)
}
