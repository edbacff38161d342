package sheet

import (
	"slices"

	"github.com/tune/tune/bayesopt"
)

// headerWithin is how many lines of titles and notes may come first.
const headerWithin = 100

// firstRows has room for the second row of the last possible header.
const firstRows = headerWithin + 1

// A search is for the titles among a file's first rows.
type search struct {
	find func(rows [][]string) header
	// fit ranks the sheets of a workbook by their titles. One of rank 0 is never read.
	fit func(titles []string) int
	// wanted lists some titles, for a message.
	wanted string
}

// A header is where a sheet's titles stand.
type header struct {
	index int      // among the first rows
	count int      // of the titles that were found: 0 if there is no header
	lower []string // the second row of titles, if they go on in one
}

func (h header) beats(other header) bool {
	return h.count > other.count || h.count == other.count && h.index < other.index
}

// The ranks of a workbook's sheets, by what they have of a study's columns.
const (
	hasNothing = iota
	hasParamsOrResults
	hasParamsAndResults
	hasAllNeeded
)

// searchFor looks for the columns of a study.
func searchFor(d bayesopt.Definition, v vocabulary) search {
	return search{
		find:   func(rows [][]string) header { return findHeader(rows, v.knows) },
		fit:    func(titles []string) int { return fit(titles, d, v) },
		wanted: listTitles(slices.Concat(paramNames(d), d.Required())),
	}
}

func fit(titles []string, d bayesopt.Definition, v vocabulary) int {
	l, _ := newLayout(titles, v, d) // what is wrong with the titles is reported if their sheet is read
	hasParams := slices.ContainsFunc(paramNames(d), l.has)
	hasResults := slices.ContainsFunc(d.Required(), l.has)
	lacksResult := slices.ContainsFunc(d.Required(), func(name string) bool { return !l.has(name) })
	lacksParam := slices.ContainsFunc(d.Params, func(spec bayesopt.Spec) bool {
		return !l.has(spec.Name) && spec.Default == nil && spec.When == nil
	})
	hasSettings := hasParams && !lacksParam || l.has(TrialColumn)
	switch {
	case hasSettings && !lacksResult:
		return hasAllNeeded
	case hasParams && hasResults:
		return hasParamsAndResults
	case hasParams || hasResults:
		return hasParamsOrResults
	}
	return hasNothing
}

// findHeader chooses the row that has the most known titles.
func findHeader(rows [][]string, known func(string) bool) header {
	var best header
	for i, titles := range rows[:min(len(rows), headerWithin)] {
		found := header{index: i, count: countKnown(titles, known)}
		if findTitle(titles, optunaParams) >= 0 {
			found.lower, found.count = findLower(titles, rows[i+1:], known)
		}
		if found.beats(best) {
			best = found
		}
	}
	return best
}

// findLower chooses the row that gives the most known titles under an upper one, or nil, and counts those.
// It looks past the next row, or a second one that has been moved would pass for a header without the states.
func findLower(upper []string, rows [][]string, known func(string) bool) (lower []string, most int) {
	most = countKnown(upper, known)
	for _, cells := range rows {
		if count := countKnown(stack(upper, cells), known); count > most {
			lower, most = cells, count
		}
	}
	return lower, most
}

func countKnown(titles []string, known func(string) bool) int {
	count := 0
	for _, title := range titles {
		if title != "" && known(title) {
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
