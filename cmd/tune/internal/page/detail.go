package page

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// A Detailer makes the details of one study's trials.
type Detailer struct {
	study    report.Study
	encoding *space.Encoding
}

// NewDetailer does once what all the trials have in common.
func NewDetailer(s report.Study) Detailer { return Detailer{study: s, encoding: s.Encoding()} }

// Detail has all but the log.
func (d Detailer) Detail(t bayesopt.Trial) TrialDetail {
	command, needs := d.study.Program.CommandLine(d.study.Params, t)
	notes := slices.Concat(d.faults(t), d.changes(t), []string{d.study.FilesRemoved(t), report.AlsoNeeds(needs)})
	return TrialDetail{
		Command: command,
		Notes:   slices.DeleteFunc(notes, func(note string) bool { return note == "" }),
		Facts:   factsOf(t),
		Curves:  curvesOf(t),
	}
}

// faults say why a trial cannot be recommended, where its state does not.
func (d Detailer) faults(t bayesopt.Trial) (notes []string) {
	if t.Excluded {
		notes = append(notes, "It is excluded, so neither the model nor the recommendation heeds it.")
	}
	for _, objection := range d.encoding.Objections(t.Point) {
		notes = append(notes, fmt.Sprintf("The setting %s.", objection))
	}
	if t.State != bayesopt.Complete {
		return notes
	}
	for _, metric := range d.study.Metrics() {
		if _, measured := t.Metrics[metric]; !measured {
			notes = append(notes, fmt.Sprintf("It has no value for %s, which the study needs today.", metric))
		}
	}
	if constraint, isBroken := d.study.Broken(t.Metrics); isBroken {
		notes = append(notes, fmt.Sprintf("It breaks the constraint %v.", constraint))
	}
	return notes
}

// changes tell of the outcomes that are not, or no longer, the trial's.
func (d Detailer) changes(t bayesopt.Trial) []string {
	return xslices.Map(t.Changes, func(c history.Change) string {
		other := bayesopt.Trial{Outcome: c.Outcome}
		outcome := d.study.Outcome(other)
		if !other.IsAt(t.Point) && other.Point != nil {
			outcome += ", at " + d.study.Setting(other.Point)
		}
		return fmt.Sprintf("On record from %s (%s), and not counted: %s", moment(c.Time), c.Cause, outcome)
	})
}

func factsOf(t bayesopt.Trial) [][2]string {
	facts := [][2]string{}
	add := func(isKnown bool, name, value string) {
		if isKnown {
			facts = append(facts, [2]string{name, value})
		}
	}
	add(t.Origin != "", "origin", string(t.Origin))
	add(t.RunID != "", "run", t.RunID)
	add(t.Seed != 0, "seed", strconv.Itoa(t.Seed))
	add(!t.Started.IsZero(), "started", moment(t.Started))
	add(!t.Finished.IsZero(), "finished", moment(t.Finished))
	add(len(t.Repeats) > 0, "repeats", strconv.Itoa(len(t.Repeats)))
	add(t.Interruptions > 0, "interrupted", text.Count(t.Interruptions, "time"))
	return facts
}

// moment is in UTC, as the reader may be anywhere.
func moment(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }
