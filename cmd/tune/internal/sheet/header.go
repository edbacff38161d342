package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// headerWithin is how many lines of titles and notes may come first.
const headerWithin = 100

// A header is where a sheet's titles stand, and how its cells are separated.
type header struct {
	delimiter rune
	start     int      // in bytes
	lower     []string // the second row of titles, if they go on in one
}

// findHeader chooses the line and the delimiter that give the most known titles. Without any, the delimiter is 0.
func findHeader(head string, known func(string) bool) header {
	lines := strings.SplitAfterN(head, "\n", headerWithin+2) // with the last one's second row, and the rest
	var best header
	var most, offset int
	for i, line := range lines[:min(len(lines), headerWithin)] {
		for _, delimiter := range ",;\t|" {
			titles := splitLine(line, delimiter)
			count := countKnown(titles, known)
			var lower []string
			if findTitle(titles, optunaParams) >= 0 {
				lower, count = findLower(titles, lines[i+1:min(len(lines), headerWithin+1)], delimiter, known)
			}
			if count > most {
				most = count
				best = header{delimiter: delimiter, start: offset, lower: lower}
			}
		}
		offset += len(line)
	}
	return best
}

// findLower chooses the line that gives the most known titles under an upper row, or nil, and counts those.
// It looks past the next line, or a second row that has been moved would pass for a header without the states.
func findLower(upper, lines []string, delimiter rune, known func(string) bool) (lower []string, most int) {
	most = countKnown(upper, known)
	for _, line := range lines {
		cells := splitLine(line, delimiter)
		if count := countKnown(stack(upper, cells), known); count > most {
			lower, most = cells, count
		}
	}
	return lower, most
}

func splitLine(line string, delimiter rune) []string {
	cells, _ := newCSV(strings.NewReader(line), delimiter).Read() // a line that cannot be read has none
	return cells
}

func countKnown(titles []string, known func(string) bool) int {
	count := 0
	for _, title := range titles {
		if known(title) {
			count++
		}
	}
	return count
}

// stack joins two rows of titles, as Optuna does where it writes only one.
func stack(upper, lower []string) []string {
	titles := slices.Clone(upper)
	for i := range min(len(upper), len(lower)) {
		if isFilled(lower[i]) {
			titles[i] = trimCell(upper[i]) + "_" + trimCell(lower[i])
		}
	}
	return titles
}

// dropCaption passes over a second row of titles, and returns it or nil.
func (r *reader) dropCaption() *row {
	if len(r.rows) == 0 || !r.isCaption(r.rows[0]) {
		return nil
	}
	caption := r.rows[0]
	note := fmt.Sprintf("Row %d has no values, and was taken as part of the header.", caption.number)
	r.layout.notes = append(r.layout.notes, note)
	r.rows = r.rows[1:]
	return &caption
}

// isCaption reports whether a row only explains the titles, as with their units or types: it has nothing that is
// or starts like a value.
func (r *reader) isCaption(row row) bool {
	for name := range r.columns {
		cell := r.cell(row, name)
		if cell == "" {
			continue
		}
		_, isState := commonStates[fold(cell)]
		spec, isParam := r.definition.Param(name)
		if isState || startsAsNumber(cell) || isParam && isValueOf(spec, cell) {
			return false
		}
	}
	return true
}

func isValueOf(spec bayesopt.Spec, cell string) bool {
	_, err := spec.Parse(cell)
	return err == nil
}
