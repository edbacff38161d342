package history

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// A Source is an earlier study that another learns from. Only the order of its values counts, so their scale and
// units may differ, and so may its space.
type Source struct {
	Name string `json:"name"`
	// Objectives are what the source sought. They matter only where its metrics have other names than the study's:
	// a single one then stands for the study's single one, unless either is a match.
	Objectives []Objective `json:"objectives,omitempty"`
	// Params, if given, are those that it had. They tell what its values mean where the study's parameter is of
	// another kind, so that the number 512 is never taken for 512 bytes. They are not stored.
	Params []space.Spec `json:"-"`
	// Results are its trials. Those that are neither complete nor failed are left out, as are excluded ones.
	// A result without a state is complete.
	Results []Outcome `json:"results,omitempty"`
}

// Metric finds what stands in the source for one of a study's outcomes, and the sign that makes it one to minimize.
func (s Source) Metric(d Definition, outcome OutcomeSpec) (name string, sign float64, found bool) {
	hasOwn := slices.ContainsFunc(s.Results, func(r Outcome) bool {
		_, has := r.Metrics[outcome.Metric]
		return has
	})
	if hasOwn {
		return outcome.Metric, outcome.Sign, true
	}
	areSingle := len(d.Objectives) == 1 && len(s.Objectives) == 1 && !d.HasMatch() && s.Objectives[0].Match == nil
	if outcome.Role == Minimized && areSingle && !slices.Contains(d.Metrics(), s.Objectives[0].Name) {
		return s.Objectives[0].Name, s.Objectives[0].Sign(), true
	}
	return "", 0, false
}

// Values gives each result's value of an outcome, to minimize, or NaN where it failed or has none.
// For a match, it gives the measurement.
func (s Source) Values(d Definition, outcome OutcomeSpec) []float64 {
	name, sign, _ := s.Metric(d, outcome)
	values := make([]float64, len(s.Results))
	for i, r := range s.Results {
		value, has := r.Metrics[name]
		if !has || r.State == Failed {
			value = math.NaN()
		}
		values[i] = sign * value
	}
	return values
}

// Settings gives each result's coordinates in a study's space. A value that is missing or has no place there is NaN.
func (s Source) Settings(encoding *space.Encoding) [][]float64 {
	settings := make([][]float64, len(s.Results))
	for i, r := range s.Results {
		settings[i] = encoding.Encode(r.Point)
	}
	return settings
}

// ErrBadSource reports a source that a study cannot learn from.
var ErrBadSource = errors.New("there is nothing to learn from the source")

// Check reports why a study cannot learn from the source.
func (s Source) Check(d Definition) error {
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%w %s: %s", ErrBadSource, s.Name, fmt.Sprintf(format, args...))
	}
	if !slices.ContainsFunc(s.Results, func(r Outcome) bool { return r.State != Failed }) {
		return refuse("it has no complete trial")
	}
	isKnown := func(v float64) bool { return !math.IsNaN(v) }
	anyKnown := func(values []float64) bool { return slices.ContainsFunc(values, isKnown) }
	if !slices.ContainsFunc(s.Settings(d.Encoding()), anyKnown) {
		return refuse("it shares no parameter with the study")
	}
	hasValues := func(outcome OutcomeSpec) bool { return anyKnown(s.Values(d, outcome)) }
	if !slices.ContainsFunc(d.Outcomes(), hasValues) {
		return refuse("it has no value of %s", d.Objectives[0].Name)
	}
	return nil
}

const (
	// keptResults of a source are stored, which bounds the study's size and the cost of a suggestion.
	keptResults = 120
	// keptBest of those are its best, which the search is likeliest to want, and the rest an even sample.
	keptBest = 48
)

// Kept returns what a study stores of the source. It shares nothing with the original.
func (s Source) Kept(d Definition) Source {
	kept := Source{Name: s.Name, Objectives: slices.Clone(s.Objectives)}
	for _, r := range s.Results {
		counts := r.State == "" || r.State == Complete || r.State == Failed
		if counts && !r.Excluded {
			kept.Results = append(kept.Results, r)
		}
	}
	translator := newTranslator(s, d)
	for i, r := range kept.Results {
		kept.Results[i].Metrics = translator.metrics(r)
	}
	kept.Results = kept.mostTelling(d)

	var metrics []string
	for _, outcome := range d.Outcomes() {
		if name, _, found := kept.Metric(d, outcome); found {
			metrics = append(metrics, name)
		}
	}
	for i, r := range kept.Results {
		r.Point = translator.point(r.Point)
		kept.Results[i] = r.reducedTo(metrics)
	}
	return kept
}

// mostTelling chooses up to keptResults, in their order.
func (s Source) mostTelling(d Definition) []Outcome {
	count := len(s.Results)
	if count <= keptResults {
		return s.Results
	}
	chosen := map[int]bool{}
	for _, objective := range d.Outcomes()[:len(d.Objectives)] {
		for _, i := range s.Ranking(d, objective)[:max(keptBest/len(d.Objectives), 1)] {
			chosen[i] = true
		}
	}
	for k := 0; len(chosen) < keptResults; k++ { // steps by the golden ratio spread evenly, however many they are
		_, share := math.Modf(float64(k) * math.Phi)
		chosen[int(share*float64(count))] = true
	}
	var results []Outcome
	for _, i := range slices.Sorted(maps.Keys(chosen)) {
		results = append(results, s.Results[i])
	}
	return results
}

// Ranking orders the indexes of the results from the best in an outcome. Those that break a constraint come after
// the others, and those without a value last.
func (s Source) Ranking(d Definition, outcome OutcomeSpec) []int {
	values := s.Values(d, outcome)
	tiers := make([]int, len(values))
	order := make([]int, len(values))
	for i, r := range s.Results {
		order[i] = i
		values[i] = Objective{Match: outcome.Match}.Loss(values[i])
		isBroken := func(c Constraint) bool {
			value, has := r.Metrics[c.Metric]
			return has && c.excess(value) > 0
		}
		if math.IsNaN(values[i]) {
			tiers[i] = 2
		} else if slices.ContainsFunc(d.Constraints, isBroken) {
			tiers[i] = 1
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(tiers[a], tiers[b]), cmp.Compare(values[a], values[b]))
	})
	return order
}

// reducedTo copies a result's setting and the finite values of some metrics. Of its state, only a failure is kept.
func (o Outcome) reducedTo(metrics []string) Outcome {
	reduced := Outcome{Point: o.Point.Plain(), Metrics: Metrics{}}
	if o.State == Failed {
		reduced.State = Failed
	}
	for _, name := range metrics {
		if value, has := o.Metrics[name]; has && finite(value) {
			reduced.Metrics[name] = value
		}
	}
	return reduced
}
