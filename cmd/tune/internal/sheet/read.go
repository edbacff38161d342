package sheet

import (
	"errors"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/internal/xslices"
)

// A reader turns the rows of a grid into a study's entries.
type reader struct {
	*grid
	layout     *layout
	definition bayesopt.Definition
	encoding   *space.Encoding
	history    program.History
	params     []string
	needed     []string                  // the objectives and the constrained metrics
	metrics    []string                  // those that are needed and the optional ones, in order
	scales     map[string]Scale          // of the study's earlier results
	levels     map[string]map[string]any // the values of each choice and bool, by spelling

	// foreign is nil unless the sheet is a source, whose space may differ from the study's. It then has, by parameter,
	// the first cell that could not be read as a value of it.
	foreign map[string]error

	// What a single row cannot tell.
	whole wholeRun
	units map[string]string // of the bare numbers, by the name of a size or a duration
	asked bool              // the sheet holds trials that the study asked for

	// What the rows so far have shown.
	percent   map[string]bool // whether a column's numbers have a percent sign
	assumed   []string        // the parameters that were taken at their defaults, in order
	isAssumed map[string]bool // the same, as a set
	partial   partialRows

	imported map[string]int // the trials of earlier imports, by signature; nil until it is needed

	trialOfRun, rowOfRun map[runKey]int // the runs of earlier exports, and those of this one so far
}

var errOwnNumbers = errors.New("its column trial has the numbers of trials from tune ask, but other settings: " +
	"if the numbering is the sheet's own, rename that column; else record the results with tune tell")

// Read reads the results for a study. optional names metrics to keep if the sheet has them.
// Objectives that the sheet only numbers are taken in the definition's order.
func Read(from File, d bayesopt.Definition, history program.History, optional []string) (Sheet, error) {
	metrics := slices.Concat(d.Required(), optional)
	g, l, err := readLayout(from, d, newVocabulary(d, metrics))
	if err != nil {
		return Sheet{}, err
	}
	s, err := readResults(g, l, d, history, metrics)
	return s, g.blame(err)
}

func readResults(g *grid, l *layout, d bayesopt.Definition, history program.History, metrics []string) (Sheet, error) {
	for _, name := range d.Required() {
		if !l.has(name) {
			return Sheet{}, g.noColumn(name)
		}
	}
	r, err := newReader(g, l, d, history, metrics)
	if err != nil {
		return Sheet{}, err
	}
	r.asked = slices.ContainsFunc(r.rows, r.wasAsked)
	if r.asked && r.hasOwnNumbers() {
		return Sheet{}, errOwnNumbers
	}
	return r.sheet()
}

// readLayout reads a sheet up to its rows.
func readLayout(from File, d bayesopt.Definition, v vocabulary) (*grid, *layout, error) {
	g, err := from.openGrid(searchFor(d, v))
	if err != nil {
		return nil, nil, err
	}
	l, err := newLayout(g.header, v, d)
	l.notes = slices.Concat(g.notes, l.notes)
	return g, l, g.blame(err)
}

// newReader reads the rows, and learns what they tell only together.
func newReader(g *grid, l *layout, d bayesopt.Definition, history program.History, metrics []string) (*reader, error) {
	if err := g.readRows(l.places, width(d, l.places)); err != nil {
		return nil, err
	}
	r := &reader{
		grid:       g,
		layout:     l,
		definition: d,
		encoding:   d.Encoding(),
		params:     paramNames(d),
		needed:     d.Required(),
		history:    history,
		metrics:    xslices.Union(metrics),
		scales:     Scales(d, history),
		levels:     levelsBySpelling(d),
		percent:    map[string]bool{},
		isAssumed:  map[string]bool{},
		units:      map[string]string{},
		trialOfRun: map[runKey]int{},
		rowOfRun:   map[runKey]int{},
	}
	if err := r.learnUnits(r.dropCaption()); err != nil {
		return nil, err
	}
	r.learnRuns()
	r.learnNotation()
	r.learnWholeRun()
	return r, nil
}

func paramNames(d bayesopt.Definition) []string {
	return xslices.Map(d.Params, func(spec bayesopt.Spec) string { return spec.Name })
}

// width is how many values a row stands for: a parameter has one even if it has no column.
func width(d bayesopt.Definition, places map[string]int) int {
	values := len(places)
	for _, spec := range d.Params {
		if _, has := places[spec.Name]; !has {
			values++
		}
	}
	return values
}

// learnNotation finds the decimal mark. A choice's values are no evidence, as they keep the study's spelling,
// unless they are ordered and have a comma.
func (r *reader) learnNotation() {
	for name := range r.columns {
		spec, isParam := r.definition.Param(name)
		isChoice := isParam && spec.Kind == bayesopt.ChoiceKind
		for _, row := range r.rows {
			cell := r.cell(row, name)
			if spec.Unit != "" {
				cell, _ = cutUnit(cell)
			}
			if !isChoice || spec.Ordered && strings.Contains(cell, ",") {
				r.notation.learn(cell)
			}
		}
	}
}

func (r *reader) sheet() (Sheet, error) {
	s := Sheet{name: r.name, params: r.params, metrics: r.metrics}
	var rows tally
	var faults rowFaults
	for i, row := range r.rows {
		r.rows[i].cells = nil // its entry takes its place in memory
		found, err := r.enter(row, &s)
		if errors.As(err, new(headerError)) {
			return Sheet{}, err
		}
		if err != nil {
			faults.add(row, err)
			continue
		}
		rows[found]++
	}
	if err := faults.err(); err != nil {
		return Sheet{}, err
	}
	s.Waiting = rows.leftOut()
	s.Notes = slices.Concat(r.layout.notes, rows.notes(r.layout.tool), r.partial.notes())
	s.Assumed = r.assumed
	if unmatched := r.layout.unmatched(); s.Assumed != nil && unmatched != "" {
		s.Notes = append(s.Notes, "In the header, "+unmatched+".")
	}
	for _, name := range r.definition.Required() {
		if r.percent[name] && s.Len() > 0 {
			s.Percent = append(s.Percent, name)
		}
	}
	return s, nil
}

// enter adds a row's result to a sheet, if it has one.
func (r *reader) enter(row row, s *Sheet) (rowState, error) {
	result, found, err := r.result(row)
	if err != nil || found == unfinished {
		return found, err
	}
	if found == unstated {
		r.noteIfPartial(row, result.Metrics)
		return unstated, nil
	}
	entry, err := r.entry(row, result)
	if errors.Is(err, errNoSetting) {
		return unstated, nil
	}
	if err != nil {
		return unstated, err
	}
	if err := r.identify(row, &entry); err != nil {
		return unstated, err
	}
	s.add(row.number, entry)
	return found, nil
}

// plainNumber rewrites a column's cell as Go reads numbers.
func (r *reader) plainNumber(column, cell string) (string, error) {
	if reading := readNumber(cell); reading.isNumber() {
		percent, seen := r.percent[column]
		// Where the study knows the unit, the sign may be left out.
		if seen && percent != reading.percent && !r.scales[column].percent {
			return "", errMixedPercent
		}
		r.percent[column] = reading.percent
	}
	return r.notation.plain(cell)
}

var errMixedPercent = errors.New("some of the column's numbers have a percent sign, and some have none: " +
	"write them all one way")
