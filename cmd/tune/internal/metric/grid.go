package metric

import (
	"bytes"
	"slices"
)

// A grid is a table whose cells are marked off, so that a column is known by its number.
type grid struct {
	names
	cells []span // of the line being read

	width      int   // how many cells the header has, or 0 outside a table
	columns    []int // that have the metric's name
	stepColumn int   // or -1
	lastLine   int   // the number of the table's latest line
}

// find returns the first of the line's cells, from a given one on, that is a name. It is -1 if none is.
func (g *grid) find(text, name []byte, from int) int {
	for i := from; i < len(g.cells) && len(name) > 0; i++ {
		if bytes.Equal(g.cells[i].of(text), name) {
			return i
		}
	}
	return -1
}

// readHeader starts a table if the line names the metric's column.
func (g *grid) readHeader(l *line) bool {
	column := g.find(l.text, g.metric, 0)
	if column < 0 || hasPlainNumber(l.text, g.cells) {
		return false
	}
	g.columns = g.columns[:0]
	for ; column >= 0; column = g.find(l.text, g.metric, column+1) {
		g.columns = append(g.columns, column)
	}
	g.width = len(g.cells)
	g.stepColumn = g.find(l.text, g.step, 0)
	g.lastLine = l.number
	return true
}

// hasValues tells a row from the header of another table.
func (g *grid) hasValues(text []byte) bool {
	return startsValue(g.cells[g.columns[0]].of(text)) ||
		slices.ContainsFunc(g.cells, func(cell span) bool { return isPlainNumber(cell.of(text)) })
}

// readRow reads a line that has as many cells as the header.
func (g *grid) readRow(text []byte, found *findings) {
	for _, column := range g.columns {
		cell := g.cells[column]
		if isEmptyCell(cell.of(text)) {
			continue
		}
		m := mention{start: cell.start, isRow: true}
		m.readCell(cell.of(text))
		if g.stepColumn >= 0 {
			m.readStep(g.cells[g.stepColumn].of(text))
		}
		found.add(&m)
	}
}

// readPair reads the value in the cell after the metric's name, whose unit may have a cell of its own.
func (g *grid) readPair(text []byte, key int) mention {
	value := g.cells[key+1].of(text)
	m := mention{start: g.cells[key].start}
	m.readCell(value)
	if m.err == nil && m.unit == "" && key+2 == len(g.cells)-1 {
		joined := slices.Concat(value, []byte(" "), g.cells[key+2].of(text))
		if q, n, err := readQuantity(joined); err == nil && n == len(joined) {
			m.quantity = q
		}
	}
	if step := g.find(text, g.step, 0); 0 <= step && step+1 < len(g.cells) {
		m.readStep(g.cells[step+1].of(text))
	}
	return m
}
