package sheet

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// The columns that are not a parameter or a metric.
const (
	TrialColumn    = "trial"
	StateColumn    = "state"
	ReasonColumn   = "trial.reason"
	ExcludedColumn = "trial.excluded"
	// StdErrSuffix follows a metric's name.
	StdErrSuffix = ".stderr"
)

// statusTitle is the other title that a column of states may have, unless the study uses it.
const statusTitle = "status"

// The names under which further columns are kept. No parameter or metric may start as they do.
const (
	statusColumn = "trial.status"
	stepsColumn  = "trial.steps"
	endedColumn  = "trial.ended"
	runColumn    = "trial.run"
)

// A layout is what a header's columns stand for.
type layout struct {
	tool   *tool
	header []string
	places map[string]int // in the header, by name
	notes  []string
}

// newLayout returns, even with an error, the columns that it has placed.
func newLayout(header []string, v vocabulary, d bayesopt.Definition) (*layout, error) {
	l := &layout{tool: recognize(header, v), header: header, places: map[string]int{}}
	if err := l.placeNamed(v, d); err != nil {
		return l, err
	}
	l.placeFixed()
	switch {
	case l.tool.steps == "" || slices.ContainsFunc(paramNames(d), l.has):
		return l, nil
	case l.unmatched() != "":
		return l, fmt.Errorf("there is no column for %s: %s", listTitles(paramNames(d)), l.unmatched())
	default:
		return l, fmt.Errorf("it has %s's reports but none of the parameters, like one trial's progress.csv: "+
			"export the experiment with get_dataframe()", l.tool.name)
	}
}

// unmatched tells which of the tool's columns of parameters stand for none of the study's. It is empty if all do.
func (l *layout) unmatched() string {
	placed := slices.Collect(maps.Values(l.places))
	var titles []string
	for place, title := range l.header {
		startsTitle := func(prefix string) bool {
			_, found := cutPrefix(trimCell(title), prefix)
			return found
		}
		if slices.ContainsFunc(l.tool.params, startsTitle) && !slices.Contains(placed, place) {
			titles = append(titles, trimCell(title))
		}
	}
	if titles == nil {
		return ""
	}
	return fmt.Sprintf("no parameter matches %s; a parameter's name is all that follows %s, "+
		"so rename the column or the parameter", listTitles(titles), l.tool.params[0])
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
	place(runColumn, l.tool.run)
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
