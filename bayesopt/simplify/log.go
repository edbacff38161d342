package simplify

import (
	"math"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// A run is one measurement of a setting.
type run struct {
	trial *history.Trial
	// value is the objective, turned so that lower is better. It is NaN if the run has failed.
	value float64
	// isUsable tells that the trial has succeeded, and keeps the constraints.
	isUsable bool
}

// A log answers a search's questions from the trials, and notes the first that they cannot answer.
type log struct {
	study *history.Snapshot
	first map[uint64]run   // each setting's first result, from any trial
	fresh map[uint64][]run // each setting's runs in this search, with every repeat by itself

	trials, failed int // of this search
	// wanted is the setting to run next. Once it is set, no answer counts.
	wanted space.Point
}

func newLog(study *history.Snapshot, after int) *log {
	l := &log{study: study, first: map[uint64]run{}, fresh: map[uint64][]run{}}
	for _, t := range study.Trials {
		isFresh := t.Origin == history.FromSimplify && t.Number > after
		hasResult := t.State == history.Failed || study.Definition.Measured(*t) || isFresh && t.State.Finished()
		if t.Excluded || !hasResult {
			continue
		}
		key := l.key(t.Point)
		whole := l.runOf(t, t.Metrics)
		if earlier, isKnown := l.first[key]; !isKnown || !earlier.isUsable && whole.isUsable {
			l.first[key] = whole
		}
		if isFresh {
			l.addFresh(key, whole)
		}
	}
	return l
}

func (l *log) addFresh(key uint64, whole run) {
	l.trials++
	if math.IsNaN(whole.value) {
		l.failed++
	}
	if math.IsNaN(whole.value) || len(whole.trial.Repeats) == 0 {
		l.fresh[key] = append(l.fresh[key], whole)
		return
	}
	for _, metrics := range whole.trial.Repeats {
		l.fresh[key] = append(l.fresh[key], l.runOf(whole.trial, metrics))
	}
}

func (l *log) key(setting space.Point) uint64 { return space.Key(l.study.Encoding.Encode(setting)) }

func (l *log) runOf(t *history.Trial, metrics history.Metrics) run {
	definition := l.study.Definition
	if !definition.Measured(*t) {
		return run{trial: t, value: math.NaN()}
	}
	objective := definition.Objectives[0]
	return run{trial: t, value: objective.Loss(metrics[objective.Name]), isUsable: definition.Feasible(*t)}
}

func (l *log) want(setting space.Point) {
	if l.wanted == nil {
		l.wanted = setting
	}
}

// result is what a setting has given in any trial.
func (l *log) result(setting space.Point) (run, bool) {
	r, isKnown := l.first[l.key(setting)]
	if !isKnown {
		l.want(setting)
	}
	return r, isKnown
}

// freshRun is one of a setting's runs in this search, from 0.
func (l *log) freshRun(setting space.Point, index int) (run, bool) {
	runs := l.fresh[l.key(setting)]
	if index >= len(runs) {
		l.want(setting)
		return run{}, false
	}
	return runs[index], true
}

// settlingRuns is how often a result must come again for the program to count as exact. Once may be chance,
// where values are coarse.
const settlingRuns = 2

// differsFrom reports whether a trial's setting gives another result when it is run again.
func (l *log) differsFrom(t *history.Trial) bool {
	for i := range settlingRuns {
		again, isKnown := l.freshRun(t.Point, i)
		if isKnown && again.value != l.runOf(t, t.Metrics).value {
			return true
		}
	}
	return false
}
