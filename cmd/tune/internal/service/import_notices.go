package service

import (
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/sheet"
)

// This file points out what may be mistakes among imported results.

// A preImport is what the notes on an import need to know of the study before it.
type preImport struct {
	finished []time.Time    // when each trial was finished, by its number less one
	outcomes map[int]string // of the finished trials that the sheet may correct
}

func (s *Study) beforeImport(rows sheet.Sheet, amend bool) preImport {
	before := preImport{outcomes: map[int]string{}}
	for trial := range program.History(s.ledger.Trial).All {
		before.finished = append(before.finished, trial.Finished)
	}
	if !amend {
		return before
	}
	for i := range rows.Len() {
		trial, err := s.ledger.Trial(rows.Entry(i).Number)
		if err == nil && trial.State.Finished() {
			before.outcomes[trial.Number] = s.view.Outcome(trial)
		}
	}
	return before
}

// mostWarnings is how many likely mistakes are pointed out. More would bury the summary.
const mostWarnings = 10

// noteLikelyMistakes points out what may be mistakes among the results that an import has added or changed.
func (s *Study) noteLikelyMistakes(before preImport) {
	earlier := map[string]int{} // the numbers of the trials that counted before, by their settings
	warnings := 0
	for trial := range program.History(s.ledger.Trial).All {
		isNew := trial.Number > len(before.finished)
		if !isNew && !trial.Excluded {
			earlier[s.view.Setting(trial.Point)] = trial.Number
		}
		if !isNew && trial.Finished.Equal(before.finished[trial.Number-1]) {
			continue // the import has not touched it
		}

		if s.noteOutside(trial.Number, trial.Point) {
			warnings++
		}
		if was, corrected := before.outcomes[trial.Number]; corrected {
			s.service.notifyf("Trial %d is corrected from %s to %s.", trial.Number, was, s.view.Outcome(trial))
		}
		if trial.Excluded {
			s.service.notifyf("Trial %d is excluded, so its result does not count. "+
				"To bring it back: tune tell %[1]d --include", trial.Number)
		} else if isNew && s.noteRepeat(trial, earlier) {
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
