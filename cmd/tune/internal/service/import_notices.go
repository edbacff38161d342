package service

import (
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/internal/xslices"
)

// This file points out what may be mistakes among imported results.

// A preImport is what the notes on an import need to know of the study before it.
type preImport struct {
	finished []time.Time      // when each trial was finished, by its number less one
	amended  map[int]standing // the finished trials that the sheet may correct
}

// A standing is what a correction may change of a trial.
type standing struct {
	outcome string
	point   bayesopt.Point
}

func (s *Study) beforeImport(rows sheet.Sheet, amend bool) preImport {
	before := preImport{amended: map[int]standing{}}
	for trial := range program.History(s.ledger.Trial).All {
		before.finished = append(before.finished, trial.Finished)
	}
	if !amend {
		return before
	}
	for i := range rows.Len() {
		trial, err := s.ledger.Trial(rows.Entry(i).Number)
		if err == nil && trial.State.Finished() {
			before.amended[trial.Number] = standing{outcome: s.view.Outcome(trial), point: trial.Point}
		}
	}
	return before
}

// mostWarnings is how many likely mistakes are pointed out. More would bury the summary.
const mostWarnings = 10

// noteLikelyMistakes points out what may be mistakes among the results that an import has added or changed.
func (s *Study) noteLikelyMistakes(before preImport) {
	earlier := map[string]int{}  // the numbers of the trials that counted before, by their settings
	imported := map[string]int{} // the same of those that came from rows without a number, by their results
	warnings := 0
	for trial := range program.History(s.ledger.Trial).All {
		isNew := trial.Number > len(before.finished)
		if !isNew && !trial.Excluded {
			earlier[s.view.Setting(trial.Point)] = trial.Number
			if trial.Origin == bayesopt.FromAdd && trial.State == bayesopt.Complete {
				imported[s.view.Outcome(trial)] = trial.Number
			}
		}
		if !isNew && trial.Finished.Equal(before.finished[trial.Number-1]) {
			continue // the import has not touched it
		}

		if s.noteOutside(trial.Number, trial.Point) {
			warnings++
		}
		if was, corrected := before.amended[trial.Number]; corrected {
			s.noteCorrection(trial, was)
		}
		if trial.Excluded {
			s.service.notifyf("Trial %d is excluded, so its result does not count. "+
				"To bring it back: tune tell %[1]d --include", trial.Number)
		} else if isNew && (s.noteRepeat(trial, earlier) || s.noteSameResult(trial, imported)) {
			warnings++
		}
		if warnings >= mostWarnings {
			return
		}
	}
}

// noteRepeat points out a new trial at an earlier one's setting, and reports whether it is one.
func (s *Study) noteRepeat(trial bayesopt.Trial, earlier map[string]int) bool {
	if len(earlier) == 0 { // spares a first import from writing out each setting
		return false
	}
	original, repeats := earlier[s.view.Setting(trial.Point)]
	if repeats {
		s.service.notifyf("Trial %d repeats the setting of trial %d, and both count. "+
			"If it is a correction: tune tell %[2]d --exclude", trial.Number, original)
	}
	return repeats
}

// noteSameResult points out a new trial that is an earlier import but for one parameter, as a row is once a typo in
// its setting has been mended. It reports whether it is one.
func (s *Study) noteSameResult(trial bayesopt.Trial, imported map[string]int) bool {
	if len(imported) == 0 { // spares a first import from writing out each result
		return false
	}
	original, err := s.ledger.Trial(imported[s.view.Outcome(trial)])
	if err != nil { // none has this result
		return false
	}
	changed := s.differing(original.Point, trial.Point)
	if len(changed) != 1 {
		return false
	}
	s.service.notifyf("Trial %d differs from trial %d only in %s, and both count. "+
		"If it is a correction: tune tell %[2]d --exclude", trial.Number, original.Number, changed[0])
	return true
}

// noteCorrection tells a trial's old and new result, with the parameters that have changed.
func (s *Study) noteCorrection(trial bayesopt.Trial, was standing) {
	changed := s.differing(was.point, trial.Point)
	describe := func(outcome string, point bayesopt.Point) string {
		part := bayesopt.Point{}
		for _, name := range changed {
			if value, active := point[name]; active {
				part[name] = value
			}
		}
		if len(part) == 0 {
			return outcome
		}
		return outcome + " at " + s.view.Setting(part)
	}
	s.service.notifyf("Trial %d is corrected from %s to %s.",
		trial.Number, describe(was.outcome, was.point), describe(s.view.Outcome(trial), trial.Point))
}

// differing names the parameters in which two settings differ.
func (s *Study) differing(a, b bayesopt.Point) []string {
	return xslices.Filter(s.paramNames(), func(name string) bool { return a[name] != b[name] })
}
