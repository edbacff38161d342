package analysis

import (
	"maps"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// A NoiseKind tells whether the same setting gives the same result.
type NoiseKind string

// The kinds of noise.
const (
	Unsettled NoiseKind = "unsettled" // nothing has been declared, and too little repeated
	Exact     NoiseKind = "exact"
	Noisy     NoiseKind = "noisy"
)

// Noise is what is known of the first objective's noise.
type Noise struct {
	Kind NoiseKind `json:"kind"`
	// Deviation is the standard deviation of one run, pooled over all settings that were measured again or, without
	// any, over the standard errors that were told. It is 0 if nothing has measured it, even where the Kind is Noisy.
	Deviation float64 `json:"deviation,omitzero"`
	// Repeats counts the measurements of a setting after its first: the degrees of freedom of the Deviation.
	Repeats int `json:"repeats,omitzero"`
}

// repeatsOfCoarse is how many equal repeats it takes to call a metric exact if different settings share a value.
// Such a metric may be coarse or rounded, so that one repeat is equal by chance.
const repeatsOfCoarse = 2

// NoiseOf tells what is known of the first objective's noise: by declaration, by standard errors, or by settings
// that were measured more than once under one set-up. It fits no model, and guesses nothing.
func NoiseOf(study *history.Snapshot) Noise { return noiseOf(study, firstObjective) }

func noiseOf(study *history.Snapshot, outcome int) Noise {
	found := gatherSamples(study, outcome)
	noise := Noise{Kind: Unsettled}
	noise.Deviation, noise.Repeats = found.pooledDeviation()
	agreements := noise.Repeats + len(found.stdErrs)
	if noise.Deviation == 0 {
		noise.Deviation = rootMeanSquare(found.stdErrs, len(found.stdErrs))
	}
	switch declared := study.Outcomes[outcome]; {
	case declared.Noisy:
		noise.Kind = Noisy
	case declared.Exact:
		return Noise{Kind: Exact}
	case noise.Deviation > 0:
		noise.Kind = Noisy
	case agreements >= repeatsOfCoarse, agreements > 0 && !found.shareAValue():
		noise.Kind = Exact
	}
	return noise
}

// A sample holds the values of one setting under one set-up.
type sample struct {
	point  space.Point
	setup  string
	values []float64
}

// samples are all the measurements of one metric.
type samples struct {
	metric  string
	all     []*sample
	byKey   map[uint64][]*sample
	stdErrs []float64 // of the trials whose single runs are not known
}

func gatherSamples(study *history.Snapshot, outcome int) *samples {
	found := &samples{
		metric: study.Outcomes[outcome].Metric,
		all:    make([]*sample, 0, len(study.Trials)),
		byKey:  make(map[uint64][]*sample, len(study.Trials)),
	}
	for i, t := range study.Trials {
		if t.Excluded {
			continue
		}
		key := space.Key(study.Observations[i].X)
		if study.Observations[i].Measured {
			found.addTrial(key, t)
		}
		found.addReruns(study, key, t)
		if outcome == firstObjective { // of other metrics, a confirmation keeps only the means
			found.addConfirmations(study, key, t)
		}
	}
	return found
}

func (s *samples) addTrial(key uint64, t *history.Trial) {
	stdErr, hasStdErr := t.StdErrs[s.metric]
	switch {
	case len(t.Repeats) > 1:
		for _, metrics := range t.Repeats {
			s.addMetric(key, t, t.Setup, metrics)
		}
	case t.Origin == history.FromConfirm: // its runs are those of a confirmation
	case hasStdErr:
		s.stdErrs = append(s.stdErrs, stdErr)
	default:
		s.addMetric(key, t, t.Setup, t.Metrics)
	}
}

func (s *samples) addReruns(study *history.Snapshot, key uint64, t *history.Trial) {
	for _, rerun := range study.Definition.RerunsOf(t) {
		s.addMetric(key, t, study.Definition.Setup, rerun.Metrics)
	}
}

func (s *samples) addConfirmations(study *history.Snapshot, key uint64, t *history.Trial) {
	setup := study.Definition.Setup
	for _, c := range study.ConfirmationsOf(t) {
		defaults := study.Encoding.Baseline()
		s.add(key, t.Point, setup, c.Recommended...)
		s.add(space.Key(study.Encoding.Encode(defaults)), defaults, setup, c.Baseline...)
	}
}

func (s *samples) addMetric(key uint64, t *history.Trial, setup string, metrics history.Metrics) {
	if value, measured := metrics[s.metric]; measured {
		s.add(key, t.Point, setup, value)
	}
}

func (s *samples) add(key uint64, point space.Point, setup string, values ...float64) {
	if len(values) == 0 {
		return
	}
	for _, known := range s.byKey[key] {
		if known.setup == setup && maps.Equal(known.point, point) {
			known.values = append(known.values, values...)
			return
		}
	}
	fresh := &sample{point: point, setup: setup, values: slices.Clone(values)}
	s.byKey[key] = append(s.byKey[key], fresh)
	s.all = append(s.all, fresh)
}

func (s *samples) pooledDeviation() (deviation float64, freedom int) {
	var residuals []float64
	for _, sample := range s.all {
		residuals = append(residuals, residualsOf(sample.values)...)
		freedom += len(sample.values) - 1
	}
	return rootMeanSquare(residuals, freedom), freedom
}

// shareAValue reports whether two samples begin with the same value.
func (s *samples) shareAValue() bool {
	seen := map[float64]bool{}
	for _, sample := range s.all {
		seen[sample.values[0]] = true
	}
	return len(seen) < len(s.all)
}

// residualsOf gives each value less the mean. They are exactly 0 if the values are equal.
func residualsOf(values []float64) []float64 {
	mean := values[0]
	for i, value := range values {
		count := float64(i + 1)
		mean += value/count - mean/count
	}
	residuals := make([]float64, len(values))
	for i, value := range values {
		residuals[i] = value - mean
	}
	return residuals
}

// rootMeanSquare divides by the given count. It is finite, as JSON has no infinity.
func rootMeanSquare(values []float64, count int) float64 {
	if count == 0 {
		return 0
	}
	norm := 0.0
	for _, value := range values {
		norm = math.Hypot(norm, value)
	}
	return min(norm/math.Sqrt(float64(count)), math.MaxFloat64)
}
