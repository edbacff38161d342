package sheet

import (
	"fmt"

	"github.com/tune/tune/bayesopt"
)

// This file passes over a row that only explains the titles above it.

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
