package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// levelsBySpelling indexes each parameter's levels, which is much faster than Spec.Parse.
func levelsBySpelling(d bayesopt.Definition) map[string]map[string]any {
	all := map[string]map[string]any{}
	for _, spec := range d.Params {
		levels := map[string]any{}
		for _, value := range slices.Backward(spec.Levels()) { // of two that are spelled alike, the first counts
			levels[spec.Format(value)] = value
		}
		all[spec.Name] = levels
	}
	return all
}

// point reads the values that a row has. trial is the one with its number, if any.
func (r *reader) point(row row, trial bayesopt.Trial) (bayesopt.Point, error) {
	point := make(bayesopt.Point, len(r.definition.Params))
	for _, spec := range r.definition.Params {
		column, hasColumn := r.columns[spec.Name]
		if !hasColumn {
			continue
		}
		untrimmed := row.cells[column]
		if spec.When == nil { // a choice may be empty, or have spaces of its own
			if level, ok := r.levels[spec.Name][unescape(untrimmed)]; ok {
				point[spec.Name] = level
				continue
			}
		}
		cell := trimCell(untrimmed)
		if level, ok := r.level(spec, cell); ok {
			point[spec.Name] = level
			continue
		}
		if cell == "" || marksInactive(spec, cell) {
			continue
		}
		cell, err := r.plainQuantity(spec, cell)
		if err != nil {
			return nil, inColumn(spec.Name, err)
		}
		value, err := r.parseValue(spec, cell)
		if err != nil {
			return nil, inColumn(spec.Name, err)
		}
		if value != nil {
			point[spec.Name] = r.restoreValue(spec, cell, value, trial)
		}
	}
	return point, nil
}

// noneSpellings are those that a choice may have for Python's None.
var noneSpellings = []string{"None", "none", "null"}

// level finds the value of a choice or a bool that a cell spells. An empty cell may be None and an inactive
// parameter alike: the study drops the value where its condition does not hold.
func (r *reader) level(spec bayesopt.Spec, cell string) (any, bool) {
	levels := r.levels[spec.Name]
	if level, ok := levels[cell]; ok && cell != "" {
		return level, true
	}
	if cell == "" && r.layout.tool.emptyIsNone || slices.Contains(noneSpellings, cell) {
		for _, spelling := range noneSpellings {
			if level, ok := levels[spelling]; ok {
				return level, true
			}
		}
	}
	return nil, false
}

// noValueWords are what people and pandas write for a parameter that does not apply.
var noValueWords = []string{"-", "n/a", "na", "nan", "none", "null"}

func marksInactive(spec bayesopt.Spec, cell string) bool {
	return spec.When != nil && slices.Contains(noValueWords, strings.ToLower(cell)) && !isValueOf(spec, cell)
}

func (r *reader) parseValue(spec bayesopt.Spec, cell string) (any, error) {
	if spec.Kind == bayesopt.ChoiceKind {
		value, err := spec.Parse(cell)
		if err == nil && spec.Contains(value) {
			return value, nil
		}
	}
	number, err := r.plainNumber(spec.Name, cell)
	if err != nil {
		return nil, err
	}
	value, err := spec.Parse(asBeforeSpreadsheet(spec, number))
	if err != nil && r.foreign != nil {
		return r.foreignValue(spec, number, err), nil
	}
	if err != nil && spec.Kind == bayesopt.ChoiceKind {
		return nil, fmt.Errorf("%w: correct the cell, add it to the parameter's values, or remove the row", err)
	}
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(cell, "%") && !spec.Contains(value) {
		return nil, fmt.Errorf("%s%% is read as %[1]s, which is out of range: write the plain number", number)
	}
	return value, nil
}
