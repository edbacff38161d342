package sheet

// This file reads a sheet as an earlier study, whose space and metrics may differ from those of the study at hand.

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/xslices"
)

// ReadSource reads the results that a study can learn from, with notes for people. The file's part may end with
// the title of the results that stand for the study's only objective.
func ReadSource(from File, d bayesopt.Definition) (bayesopt.Source, []string, error) {
	metrics := slices.Concat(d.Metrics(), d.Required())
	from.mayNameColumn = true
	g, l, err := readLayout(from, d, newVocabulary(d, metrics))
	if err != nil {
		return bayesopt.Source{}, nil, err
	}
	source, notes, err := readSource(g, l, d, metrics)
	return source, notes, g.blame(err)
}

func readSource(g *grid, l *layout, d bayesopt.Definition, metrics []string) (bayesopt.Source, []string, error) {
	if !slices.ContainsFunc(paramNames(d), l.has) {
		return bayesopt.Source{}, nil, fmt.Errorf("it shares no parameter with the study: the header has %s",
			listTitles(g.header))
	}
	if err := l.placeObjective(d, g.chosenColumn); err != nil {
		return bayesopt.Source{}, nil, err
	}
	noTrials := func(int) (bayesopt.Trial, error) { return bayesopt.Trial{}, bayesopt.ErrNoTrial }
	r, err := newReader(g, l, d, noTrials, metrics)
	if err != nil {
		return bayesopt.Source{}, nil, err
	}
	r.foreign = map[string]error{}
	r.needed = xslices.Filter(r.metrics, l.has)
	results, err := r.outcomes()
	if err != nil {
		return bayesopt.Source{}, nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(r.foreign)) {
		l.notes = append(l.notes, fmt.Sprintf("Values of %s are left out, as %v.", name, r.foreign[name]))
	}
	return bayesopt.Source{Results: results}, append(l.notes, otherLabelNotes(d.Params, results)...), nil
}

// placeObjective finds the results of a study's only objective under another title: one that was chosen, or the only
// one that is left, as a sheet of results must have them somewhere.
func (l *layout) placeObjective(d bayesopt.Definition, chosen string) error {
	objective := d.Objectives[0].Name
	lacks := func(name string) bool { return !l.has(name) }
	isDerivable := !slices.ContainsFunc(d.Measurements(objective), lacks)
	switch {
	case len(d.Objectives) > 1 && chosen != "":
		return errors.New("the study has several objectives, so its columns need their names")
	case len(d.Objectives) > 1, chosen == "" && (l.has(objective) || isDerivable):
		return nil
	}
	spare := l.spareTitles()
	if chosen == "" && len(spare) == 1 {
		chosen = spare[0]
		l.notes = append(l.notes, fmt.Sprintf("Its column %s is taken for %s.", chosen, objective))
	}
	place := findTitle(l.header, chosen)
	switch {
	case chosen == "" && len(spare) > 1:
		return fmt.Errorf("there is no column for %s: name the one that stands for it after a #, out of %s",
			objective, listTitles(spare))
	case chosen == "":
		return nil // it may still teach the constraints
	case place < 0:
		return fmt.Errorf("there is no column %s: the header has %s", chosen, listTitles(l.header))
	}
	l.places[objective] = place
	return nil
}

// spareTitles are those of the columns that stand for nothing in the study.
func (l *layout) spareTitles() []string {
	placed := slices.Collect(maps.Values(l.places))
	var titles []string
	for place, title := range l.header {
		if isFilled(title) && !slices.Contains(placed, place) {
			titles = append(titles, title)
		}
	}
	return titles
}

// outcomes lists the rows that are complete, even with only some of the metrics, and those that have failed.
func (r *reader) outcomes() ([]bayesopt.Outcome, error) {
	var outcomes []bayesopt.Outcome
	for i, row := range r.rows {
		r.rows[i].cells = nil // its outcome takes its place in memory
		result, found, err := r.result(row)
		if err != nil {
			return nil, inRow(row, err)
		}
		isPartial := found == unstated && len(result.Metrics) > 0
		if found != complete && found != failed && !isPartial {
			continue
		}
		point, err := r.point(row, bayesopt.Trial{})
		if err != nil {
			return nil, inRow(row, err)
		}
		outcome := bayesopt.Outcome{Point: point, Metrics: result.Metrics}
		if found == failed {
			outcome.State = bayesopt.Failed
		}
		if len(point) > 0 {
			outcomes = append(outcomes, outcome)
		}
	}
	if len(outcomes) == 0 && len(r.foreign) > 0 {
		name := slices.Min(slices.Collect(maps.Keys(r.foreign)))
		return nil, inColumn(name, r.foreign[name])
	}
	return outcomes, nil
}

// foreignValue reads a cell that is none of a parameter's values. It is nil if it tells nothing of the parameter.
func (r *reader) foreignValue(spec bayesopt.Spec, cell string, cause error) any {
	value := spec.ParseForeign(norm.NFC.String(cell))
	if value == nil && r.foreign[spec.Name] == nil {
		r.foreign[spec.Name] = cause
	}
	return value
}

// otherLabelNotes names the labels that are none of a choice's values, as they may be misspellings of those.
func otherLabelNotes(params []bayesopt.Spec, results []bayesopt.Outcome) (notes []string) {
	for _, spec := range params {
		labels := map[string]bool{}
		for _, result := range results {
			if label, isLabel := result.Point[spec.Name].(string); isLabel {
				labels[label] = true
			}
		}
		isOther := func(label string) bool { return !spec.Contains(label) }
		if others := xslices.Filter(slices.Sorted(maps.Keys(labels)), isOther); len(others) > 0 {
			const note = "It has values of %s that the study lacks, which count as other choices: %s."
			notes = append(notes, fmt.Sprintf(note, spec.Name, listTitles(xslices.Map(others, strconv.Quote))))
		}
	}
	return notes
}
