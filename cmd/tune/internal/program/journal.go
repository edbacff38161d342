package program

// A journal is a file of what a run has reported so far. Each row is written at once, so it outlasts a SIGKILL.

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tune/tune/cmd/tune/internal/launch"
)

// The kinds of a journal's rows.
const (
	placedRow  = "at"    // a step at a position on the run's own axis
	countedRow = "next"  // a step of a metric that has no such axis
	asideRow   = "aside" // a value without a position, of a metric that has one
	usageRow   = "used"  // what the command has used so far
	resumedRow = "resumed"
)

// A row is a line of a journal.
type row struct {
	kind, metric    string
	position, value float64
}

func (r row) appendTo(text []byte) []byte {
	return fmt.Appendf(text, "%s %q %v %v\n", r.kind, r.metric, r.position, r.value)
}

// A record is what one or several parts of a run have reported.
type record struct {
	steps []row
	usage map[string]float64
}

// parseJournal joins the two parts of a journal: those before the last interruption, and the one since.
func parseJournal(text []byte) record {
	earlier, part := record{}, record{usage: map[string]float64{}}
	for line := range bytes.Lines(text) {
		var r row
		_, err := fmt.Sscanf(string(line), "%s %q %g %g", &r.kind, &r.metric, &r.position, &r.value)
		if err != nil || !bytes.HasSuffix(line, []byte("\n")) { // the machine went down in mid-line
			break
		}
		switch r.kind {
		case resumedRow:
			earlier, part = part, record{usage: map[string]float64{}}
		case usageRow:
			part.usage[r.metric] = max(part.usage[r.metric], r.value)
		default:
			part.steps = append(part.steps, r)
		}
	}
	return record{
		steps: append(standing(earlier.steps, part.steps), part.steps...),
		usage: addUsage(earlier.usage, part.usage),
	}
}

// journalHead is what a journal starts with, for a run that goes on from a record.
func (r record) journalHead() (text []byte) {
	for _, step := range r.steps {
		text = step.appendTo(text)
	}
	for _, name := range slices.Sorted(maps.Keys(r.usage)) {
		text = row{kind: usageRow, metric: name, value: r.usage[name]}.appendTo(text)
	}
	return row{kind: resumedRow}.appendTo(text)
}

// addUsage is what two parts of a run have used together.
func addUsage(earlier, later map[string]float64) map[string]float64 {
	total := map[string]float64{}
	maps.Copy(total, earlier)
	for name, value := range later {
		if launch.IsTime(name) {
			total[name] += value
		} else {
			total[name] = max(total[name], value)
		}
	}
	return total
}

func byMetric(steps []row) map[string][]row {
	grouped := map[string][]row{}
	for _, step := range steps {
		grouped[step.metric] = append(grouped[step.metric], step)
	}
	return grouped
}

// standing returns the earlier steps that a later part of the run has not made again.
func standing(earlier, later []row) (kept []row) {
	again := byMetric(later)
	left := map[string]int{}
	for name, steps := range byMetric(earlier) {
		left[name] = countStanding(steps, again[name])
	}
	for _, step := range earlier {
		if left[step.metric] > 0 {
			left[step.metric]--
			kept = append(kept, step)
		}
	}
	return kept
}

// countStanding is for the steps of one metric.
func countStanding(earlier, later []row) int {
	if len(later) == 0 {
		return len(earlier)
	}
	if later[0].kind == countedRow {
		return len(earlier) - overlap(earlier, later)
	}
	count := len(earlier)
	if first := slices.IndexFunc(later, func(r row) bool { return r.kind == placedRow }); first >= 0 {
		isRedone := func(r row) bool { return r.kind == placedRow && r.position >= later[first].position }
		if i := slices.IndexFunc(earlier, isRedone); i >= 0 {
			count = i
		}
	}
	for count > 0 && earlier[count-1].kind == asideRow { // it summed up a run that has gone on since
		count--
	}
	return count
}

// overlap is the length of the longest end of some steps that others begin with. It is all that shows which steps
// were made again, where they have no positions.
func overlap(earlier, later []row) int {
	same := func(a, b row) bool { return cmp.Compare(a.value, b.value) == 0 } // as two NaNs are
	for length := min(len(earlier), len(later)); length > 0; length-- {
		if slices.EqualFunc(last(earlier, length), later[:length], same) {
			return length
		}
	}
	return 0
}
