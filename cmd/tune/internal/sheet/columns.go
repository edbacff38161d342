package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// statusTitle is the other title that a column of states may have, unless the study uses it.
const statusTitle = "status"

// The names under which further columns are kept. No parameter or metric may start as they do.
const (
	statusColumn = "trial.status"
	stepsColumn  = "trial.steps"
	endedColumn  = "trial.ended"
)

// A layout is what a header's columns stand for.
type layout struct {
	tool   *tool
	header []string
	places map[string]int // in the header, by name
	notes  []string
}

func newLayout(header []string, v vocabulary, d bayesopt.Definition) (*layout, error) {
	l := &layout{tool: recognize(header, v), header: header, places: map[string]int{}}
	if err := l.placeNamed(v, d); err != nil {
		return nil, err
	}
	l.placeFixed()
	if l.tool.steps != "" && !slices.ContainsFunc(paramNames(d), l.has) {
		return nil, fmt.Errorf("it has %s's reports but none of the parameters, like one trial's progress.csv: "+
			"export the experiment with get_dataframe()", l.tool.name)
	}
	return l, nil
}

func (l *layout) has(name string) bool {
	_, placed := l.places[name]
	return placed
}

// placeNamed gives each name the column that matches it best. A tool's fixed column is the last resort of what the
// study needs, and an objective rather takes a column without a name.
func (l *layout) placeNamed(v vocabulary, d bayesopt.Definition) error {
	matches := l.matches(v)
	for place, m := range matches {
		if m.name == "" || m.rank == ownRank {
			continue
		}
		if !l.has(m.name) || l.beats(m, matches[l.places[m.name]]) {
			l.places[m.name] = place
		}
	}
	for place, m := range matches {
		best, placed := l.places[m.name]
		if placed && place != best && !l.beats(matches[best], m) {
			const twice = "the columns %d (%s) and %d (%s) both stand for %s: remove one"
			return fmt.Errorf(twice, best+1, l.header[best], place+1, l.header[place], m.name)
		}
	}
	if err := l.placeUnnamed(d.Objectives); err != nil {
		return err
	}
	needed := d.Required()
	for place, m := range matches {
		if m.rank == ownRank && !l.has(m.name) && (v.isParam[m.name] || slices.Contains(needed, m.name)) {
			l.places[m.name] = place
		}
	}
	return nil
}

// matches has one for each column.
func (l *layout) matches(v vocabulary) []match {
	matches := make([]match, len(l.header))
	for place, title := range l.header {
		matches[place] = v.match(l.tool, title)
	}
	for _, title := range append([]string{l.tool.state}, l.tool.own...) {
		if place := findTitle(l.header, title); place >= 0 {
			matches[place].rank = ownRank
		}
	}
	return matches
}

// beats reports whether one match is better than another. People spell loosely, and programs do not.
func (l *layout) beats(m, other match) bool {
	if m.rank != other.rank {
		return m.rank < other.rank
	}
	return l.tool != ownSheet && m.isExact && !other.isExact
}

// placeUnnamed gives the objectives that have no column those that the tool has only numbered, in order.
func (l *layout) placeUnnamed(objectives []bayesopt.Objective) error {
	if l.tool.objectives == "" {
		return nil
	}
	numbered := func(index int) int { return findTitle(l.header, l.tool.objectives+strconv.Itoa(index)) }
	sole := findTitle(l.header, l.tool.objective)
	var taken []string
	for index, objective := range objectives {
		place := numbered(index)
		switch {
		case l.has(objective.Name):
		case sole >= 0 && len(objectives) == 1:
			l.places[objective.Name] = sole
		case numbered(len(objectives)) >= 0:
			return fmt.Errorf("it has more objectives than the study, and does not tell which is %s: "+
				"give that column its name, in place of %s0 or the like", objective.Name, l.tool.objectives)
		case place >= 0:
			l.places[objective.Name] = place
			taken = append(taken, l.header[place]+" as "+objective.Name)
		}
	}
	if taken != nil {
		l.notes = append(l.notes, fmt.Sprintf("%s does not name its objectives, so they are read in the study's "+
			"order: %s.", l.tool.name, strings.Join(taken, ", ")))
	}
	return nil
}

// placeFixed finds the tool's columns that tell what became of a run. They replace any other column of states.
func (l *layout) placeFixed() {
	place := func(name, title string) {
		if at := findTitle(l.header, title); at >= 0 {
			l.places[name] = at
		}
	}
	if l.hasOwnStates() {
		delete(l.places, statusColumn)
		place(StateColumn, l.tool.state)
	}
	for _, title := range l.tool.reasons {
		place(ReasonColumn, title)
	}
	place(stepsColumn, l.tool.steps)
	place(endedColumn, l.tool.ended)
}

// hasOwnStates reports whether the tool's column of states is there, and is not a parameter or a metric.
func (l *layout) hasOwnStates() bool {
	own := findTitle(l.header, l.tool.state)
	for name, place := range l.places {
		if place == own && name != StateColumn && name != statusColumn {
			return false
		}
	}
	return own >= 0
}

// title is that of a column in the sheet.
func (l *layout) title(name string) string { return trimCell(l.header[l.places[name]]) }
