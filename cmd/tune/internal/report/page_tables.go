package report

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/numeral"
)

const (
	// tableBytes keeps the page small enough to mail.
	tableBytes = 3_200_000
	// sampledRows are enough to tell the size of a row.
	sampledRows = 100
	// mostFrontRows is as many as anyone reads in a table without a filter.
	mostFrontRows = 100
	// A numeral of up to this many characters keeps its spelling, since rounding would hardly shorten it.
	longestNumeral = 7
	longestCell    = 120 // characters
)

// fillTables lists the front, and the trials or, if they are too many, the best of them.
func (p *page) fillTables() {
	if len(p.Objectives) > 1 && len(p.pareto) > 0 {
		p.FrontTable = p.shortCells(thinned(p.pareto, mostFrontRows))
	}
	shown := p.trials
	if room := p.roomForRows(); len(shown) > room {
		p.LeftOut = len(shown) - room
		shown = p.bestFirst()[:room]
	}
	p.Table = p.shortCells(shown)
}

func (p *page) roomForRows() int {
	sample := thinned(p.trials, sampledRows)
	encoded, _ := json.Marshal(p.shortCells(sample)[1:]) // strings cannot fail
	rowBytes := 1 + len(encoded)/max(1, len(sample))
	return tableBytes / rowBytes
}

func (p *page) bestFirst() []bayesopt.Trial {
	loss := func(t bayesopt.Trial) float64 {
		if !p.Feasible(t) {
			return math.Inf(1)
		}
		return p.Objectives[0].Loss(t.Value())
	}
	trials := slices.Clone(p.trials)
	slices.SortStableFunc(trials, func(a, b bayesopt.Trial) int { return cmp.Compare(loss(a), loss(b)) })
	return trials
}

// shortCells gives a header and a row for each trial, with numbers rounded and text clipped.
func (p *page) shortCells(trials []bayesopt.Trial) [][]string {
	table := tabulate(p.columns(trials), trials)
	for _, row := range table.Rows {
		for i, cell := range row {
			if numeral, ok := cell.(Numeral); ok && len(numeral) > longestNumeral {
				row[i], _ = strconv.ParseFloat(string(numeral), 64)
			}
		}
	}
	round := func(v float64) string { return numeral.Rounded(v, tableDigits) }
	clip := func(s string) string { return text.Clip(s, longestCell) }
	return table.cells(round, clip)
}

// Units gives the table's script, for each column of sizes or durations, what each unit stands for.
func (p *page) Units() map[string]map[string]float64 {
	units := map[string]map[string]float64{}
	for _, spec := range p.Params {
		if spec.Unit != "" {
			units[text.Clip(spec.Name, longestCell)] = spec.Measures().Units()
		}
	}
	return units
}
