package simplify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// MostRuns bounds the runs of a setting that is tested under noise. The one that the others are compared with has
// up to so many, and one more for each of those.
const MostRuns = 16

const (
	// fewestRuns keeps one disturbed run from deciding a test, and lastWordRuns keeps two from keeping a change.
	fewestRuns, lastWordRuns = 2, 4
	// firstRuns of the start give a first measure of the noise.
	firstRuns = 8
	// resolution is the loss, in standard deviations of the noise, that MostRuns tell from none 49 times in 50.
	resolution = 1.5
	// decisiveOdds are those at which a test ends early.
	decisiveOdds = 1000
	// gainLevel is the chance, at each look, of seeing a gain where there is none.
	gainLevel = 0.01
	// clearLead is by how many standard errors a setting must beat the reference to take its place.
	clearLead = 3
)

// A noisyJudge compares fresh runs, as earlier ones owe something to luck. Each setting is compared with the same
// reference, so small losses do not add up unseen.
type noisyJudge struct {
	log       *log
	samples   map[uint64]*sample
	defaults  *sample
	reference *sample
	// passed holds the samples that keep the gain. Only they measure the noise, which may be larger elsewhere.
	passed []*sample
}

func (j *noisyJudge) sampleOf(setting space.Point) *sample {
	key := j.log.key(setting)
	if j.samples[key] == nil {
		j.samples[key] = &sample{log: j.log, setting: setting}
	}
	return j.samples[key]
}

func (j *noisyJudge) begin(start *history.Trial) (*history.Trial, error) {
	j.samples = map[uint64]*sample{}
	j.defaults = j.sampleOf(j.log.study.Encoding.Baseline())
	j.reference = j.sampleOf(start.Point)
	j.passed = []*sample{j.reference}
	if j.reference == j.defaults {
		return start, nil
	}

	for runs := lastWordRuns; runs <= MostRuns; runs *= 2 {
		if !j.runInTurns(runs) || !j.reference.fill(firstRuns) {
			return start, nil
		}
		if 2*len(j.reference.values) < len(j.reference.runs) {
			return nil, ErrUnrepeatable
		}
		if !j.defaults.isUsable() || j.showsGain() {
			return start, nil
		}
	}
	j.reference = j.defaults
	return j.defaults.typical(), nil
}

// runInTurns brings the reference and the defaults to some number of runs, and reports whether those are there.
func (j *noisyJudge) runInTurns(runs int) bool {
	for n := 1; n <= runs; n++ {
		if !j.reference.fill(n) || j.defaults.isUsable() && !j.defaults.fill(n) {
			return false
		}
	}
	return true
}

// showsGain is a one-sided t-test, with each sample's own noise and the smaller one's degrees of freedom.
func (j *noisyJudge) showsGain() bool {
	stdErr := func(s *sample) float64 { return deviation(s) / math.Sqrt(float64(len(s.values))) }
	freedom := min(len(j.defaults.values), len(j.reference.values)) - 1
	critical := distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(1 - gainLevel)
	return j.defaults.centre()-j.reference.centre() > critical*math.Hypot(stdErr(j.defaults), stdErr(j.reference))
}

// test is Wald's sequential test of a loss at the tolerance against one that is larger by the resolution.
func (j *noisyJudge) test(setting space.Point, isLastWord bool) *history.Trial {
	s := j.sampleOf(setting)
	if s == j.defaults { // begin has shown that they lack the gain
		return nil
	}
	// The reference keeps running, and only its latest runs count, so it follows a machine that slowly changes.
	if len(s.runs) == 0 && !j.reference.fill(len(j.reference.runs)+1) {
		return nil
	}
	least := fewestRuns
	if isLastWord {
		least = lastWordRuns
	}
	for runs := max(1, len(s.runs)); ; runs++ {
		if !s.fill(runs) || !s.isUsable() || !j.reference.fill(runs) {
			return nil
		}
		noise := deviation(j.passed...)
		stdErr := noise * math.Sqrt(1/float64(runs)+1/float64(len(j.reference.latest())))
		loss := s.centre() - j.reference.centre()
		excess := loss - tolerance(j.defaults.centre(), j.reference.centre()) - resolution*noise/2
		isDecided := noise == 0 || math.Abs(excess/stdErr)*resolution*(noise/stdErr) >= math.Log(decisiveOdds)
		if runs < MostRuns && (runs < least || !isDecided) {
			continue
		}
		if excess > 0 {
			return nil
		}
		j.pass(s, loss < -clearLead*stdErr)
		return s.typical()
	}
}

// pass notes a sample that keeps the gain. One that leads becomes the reference, or its lead could be lost again.
func (j *noisyJudge) pass(s *sample, leads bool) {
	if !slices.Contains(j.passed, s) {
		j.passed = append(j.passed, s)
	}
	if leads && s.fill(firstRuns) {
		j.reference = s
	}
}

func (j *noisyJudge) summary(found *history.Trial) (kept *float64, resolved float64) {
	if j.log.wanted != nil {
		return nil, 0
	}
	kept = keptShare(j.defaults.centre(), j.reference.centre(), j.sampleOf(found.Point).centre())
	return kept, resolution * deviation(j.passed...)
}

// A sample holds those fresh runs of a setting that the search has looked at so far. Later ones must not count,
// or a replay might decide otherwise than the search did.
type sample struct {
	log     *log
	setting space.Point
	runs    []run
	values  []float64 // of the runs that have not failed
}

// fill brings the sample to some number of runs, and reports whether those are there.
func (s *sample) fill(runs int) bool {
	for len(s.runs) < runs {
		r, isKnown := s.log.freshRun(s.setting, len(s.runs))
		if !isKnown {
			return false
		}
		s.runs = append(s.runs, r)
		if !math.IsNaN(r.value) {
			s.values = append(s.values, r.value)
		}
	}
	return true
}

// isUsable reports whether no run has failed, or broken a constraint.
func (s *sample) isUsable() bool {
	return !slices.ContainsFunc(s.runs, func(r run) bool { return !r.isUsable })
}

func (s *sample) latest() []float64 { return s.values[max(0, len(s.values)-MostRuns):] }

// centre is the mean of the latest values without the highest and the lowest quarter, or NaN if there are none.
func (s *sample) centre() float64 {
	sorted := slices.Sorted(slices.Values(s.latest()))
	quarter := len(sorted) / 4
	return stat.Mean(sorted[quarter:len(sorted)-quarter], nil)
}

// typical is the trial whose run lies nearest to the centre, among the usable ones. There must be one.
func (s *sample) typical() *history.Trial {
	centre := s.centre()
	usable := slices.DeleteFunc(slices.Clone(s.runs), func(r run) bool { return !r.isUsable })
	return slices.MinFunc(usable, func(a, b run) int {
		return cmp.Compare(math.Abs(a.value-centre), math.Abs(b.value-centre))
	}).trial
}

// deviation estimates the noise's standard deviation from the mean difference between two runs of a setting (Gini's),
// which a disturbed run moves less than it does a variance.
func deviation(samples ...*sample) float64 {
	var differences []float64
	for _, s := range samples {
		values := s.latest()
		for i, a := range values {
			for _, b := range values[:i] {
				differences = append(differences, math.Abs(a-b))
			}
		}
	}
	if differences == nil {
		return 0
	}
	return stat.Mean(differences, nil) * math.SqrtPi / 2
}
