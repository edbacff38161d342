package sheet

import (
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// A rowState is what became of a row's run. Where its cells tell several, the greatest holds.
type rowState int

const (
	unstated rowState = iota // it is complete if it has its results
	complete
	unfinished
	stopped // before its end, so that its metrics are not final
	failed
)

// stateWords give the state for a folded word.
type stateWords map[string]rowState

// commonStates are the words that mean the same in any sheet.
var commonStates = stateWords{
	"": unstated,

	"complete": complete, "completed": complete, "done": complete, "finished": complete,
	"ok": complete, "success": complete, "successful": complete, "succeeded": complete,

	"pending": unfinished, "waiting": unfinished, "queued": unfinished, "scheduled": unfinished,
	"planned": unfinished, "running": unfinished, "in progress": unfinished,
	"interrupted": unfinished, "preempted": unfinished, "unfinished": unfinished,

	"stopped": stopped, "early stopped": stopped, "pruned": stopped, "killed": stopped,
	"abandoned": stopped, "aborted": stopped, "cancelled": stopped, "canceled": stopped,

	"failed": failed, "fail": failed, "failure": failed, "crashed": failed, "error": failed,
}

// stateWordsOf takes words for tune's own states, whose names are among the common ones.
func stateWordsOf(states map[string]bayesopt.State) stateWords {
	byWord := stateWords{}
	for word, state := range states {
		byWord[fold(word)] = commonStates[string(state)]
	}
	return byWord
}

// statedState reads a row's columns of states.
func (r *reader) statedState(row row) (rowState, error) {
	greatest := unstated
	for _, column := range []string{StateColumn, statusColumn} {
		cell := r.cell(row, column)
		if cell == "" || column == StateColumn && r.isAwaited(row) {
			continue
		}
		word := fold(cell)
		stated, known := r.layout.tool.states[word]
		if !known {
			stated, known = commonStates[word]
		}
		if !known {
			const unknown = "%q is not complete, failed, stopped or pending: " +
				"if the column means something else, rename it"
			return unstated, inColumn(r.layout.title(column), fmt.Errorf(unknown, text.Clip(cell, quotedCell)))
		}
		greatest = max(greatest, stated)
	}
	if greatest == unstated {
		return r.stateByLength(row), nil
	}
	return greatest, nil
}

// isAwaited reports whether a row is one that tune trials wrote as pending, and that may have been filled in since.
func (r *reader) isAwaited(row row) bool {
	return strings.EqualFold(r.cell(row, StateColumn), string(bayesopt.Pending)) && r.wasAsked(row)
}

// A tally counts rows by their state. Those that are left out are unfinished, or else unstated.
type tally [failed + 1]int

// notes tells what became of the rows, unless they are simply results and rows to fill in.
func (t tally) notes(source *tool) []string {
	if source == ownSheet && t[failed]+t[stopped]+t[unfinished] == 0 {
		return nil
	}
	subject := "The sheet"
	if source != ownSheet {
		subject = "The export of " + source.name
	}
	note := fmt.Sprintf("%s has %s: %d complete, %d failed, %d stopped early and %d left out",
		subject, text.Count(t[complete]+t[failed]+t[stopped]+t.leftOut(), "row"),
		t[complete], t[failed], t[stopped], t.leftOut())
	if t.leftOut() > 0 {
		note += fmt.Sprintf(" (%d unfinished, %d without a result or a setting)", t[unfinished], t[unstated])
	}
	notes := []string{note + "."}
	if source.steps != "" && t[stopped]+t[unfinished] > 0 {
		notes = append(notes, fmt.Sprintf("%s exports no state, so it is judged by %s and %s. "+
			"If a shorter run is whole too, write complete for it in a column named state.",
			source.name, source.steps, source.ended))
	}
	return notes
}

func (t tally) leftOut() int { return t[unfinished] + t[unstated] }
