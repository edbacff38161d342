package simplify

import (
	"math"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// An exactJudge needs one result of each setting, from whatever trial.
type exactJudge struct {
	log *log
	// best is the lowest value so far. To take a change back may lower it.
	best     float64
	baseline float64 // NaN if the defaults fail
}

func (j *exactJudge) begin(start *history.Trial) (*history.Trial, error) {
	j.best = j.log.runOf(start, start.Metrics).value
	defaults, _ := j.log.result(j.log.study.Encoding.Baseline())
	j.baseline = defaults.value
	if defaults.isUsable && defaults.value <= j.best {
		j.best = defaults.value
		return defaults.trial, nil
	}
	return start, nil
}

func (j *exactJudge) test(setting space.Point, _ bool) *history.Trial {
	r, _ := j.log.result(setting)
	if !r.isUsable || r.value > j.best+tolerance(j.baseline, j.best) {
		return nil
	}
	j.best = min(j.best, r.value)
	return r.trial
}

func (j *exactJudge) summary(found *history.Trial) (kept *float64, resolution float64) {
	return keptShare(j.baseline, j.best, j.log.runOf(found, found.Metrics).value), 0
}

// tolerance is how much worse than the best a simpler setting may be. Defaults that break a constraint may be better
// than the best, and still give the scale. Defaults that fail give none.
func tolerance(baseline, best float64) float64 {
	if math.IsNaN(baseline) {
		return 0
	}
	const lostShare = 1 - KeptShare
	return math.Abs(lostShare*baseline - lostShare*best) // each is scaled first, as their difference might overflow
}

// keptShare is nil where there is no gain.
func keptShare(baseline, best, found float64) *float64 {
	if math.IsNaN(baseline) || baseline <= best {
		return nil
	}
	return new((baseline/2 - found/2) / (baseline/2 - best/2))
}
