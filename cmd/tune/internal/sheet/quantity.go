package sheet

// This file reads the cells of parameters that are sizes or durations.

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/tune/tune/bayesopt"
)

// learnUnits finds the unit that a column's title, or the caption under it, gives to its bare numbers.
func (r *reader) learnUnits(caption *row) error {
	for _, spec := range r.definition.Params {
		if spec.Unit == "" || !r.layout.has(spec.Name) {
			continue
		}
		sizes := spec.Measures().Units()
		unitIn := func(words string) string {
			if unit := strings.Trim(words, "()[] "); sizes[unit] != 0 {
				return unit
			}
			return ""
		}
		above := unitIn(unitInTitle.FindString(r.layout.title(spec.Name)))
		var below string
		if caption != nil {
			below = unitIn(r.cell(*caption, spec.Name))
		}
		if above != "" && below != "" && sizes[above] != sizes[below] {
			const differ = "the title has the unit %s, and this row %s: keep one"
			return inRow(*caption, inColumn(spec.Name, fmt.Errorf(differ, above, below)))
		}
		r.units[spec.Name] = cmp.Or(above, below)
	}
	return nil
}

// cutUnit parts a cell from the letters at its end.
func cutUnit(cell string) (number, unit string) {
	number = strings.TrimRightFunc(cell, unicode.IsLetter)
	return strings.TrimSpace(number), cell[len(number):]
}

// plainQuantity rewrites a size or a duration as the parameter reads it. Any other cell stays as it is.
func (r *reader) plainQuantity(spec bayesopt.Spec, cell string) (string, error) {
	written, unit := cutUnit(cell)
	unit = cmp.Or(unit, r.units[spec.Name])
	reading := readNumber(written)
	if spec.Unit == "" || spec.Measures().Units()[unit] == 0 || !reading.isNumber() || reading.percent {
		return cell, nil
	}
	number, err := r.notation.plain(written)
	return number + unit, err
}
