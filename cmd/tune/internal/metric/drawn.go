package metric

import "bytes"

// drawnTable is the format of tables with bars between their cells, in ASCII or in box-drawing characters.
// A row is a name and its value, as in "| loss | 0.2 |", or has its names in a header above it.
type drawnTable struct {
	grid

	// A name with an empty value heads those that are indented below it, as in "| train/ | |".
	section []byte
	// The step of a table of names and values is in a row of its own.
	tableStep mention
	lastPair  int // the number of the latest line with a name and a value
}

func (f *drawnTable) read(l *line, found *findings) bool {
	if l.sameLayout {
		f.readRow(l.text, found)
		return true
	}
	if l.isPiece || f.width == 0 && !l.mayHead && barLength(l.text, skipSpaces(l.text, 0)) == 0 {
		return false
	}
	if f.width > 0 && isRule(l.text) {
		return true
	}
	if !f.split(l.text) {
		return false
	}
	if f.readNamedValue(l, found) {
		return true
	}
	if l.mayHead && f.readHeader(l) {
		found.blank = true // until a row follows, for this may be "| loss | diverged |"
		return true
	}
	if f.width != len(f.cells) {
		return false
	}
	if !f.hasValues(l.text) {
		f.leave(l.text)
		return false
	}
	f.readRow(l.text, found)
	return !found.isEmpty() || len(l.places) == 0
}

// leave ends the table at the header of another. A row with gaps is none: it holds the rest of a wrapped cell.
func (f *drawnTable) leave(text []byte) {
	if !isEmptyCell(f.cells[f.columns[0]].of(text)) {
		f.width = 0
	}
}

// readNamedValue reads a row in which the metric's name has its value in the next cell.
func (f *drawnTable) readNamedValue(l *line, found *findings) bool {
	text := l.text
	key := f.find(text, f.metric, 0)
	if len(f.cells) == 2 {
		f.followPairs(l, found)
		if f.isFullName(f.cells[0].of(text)) {
			key = 0
		}
	}
	if key < 0 || key+1 == len(f.cells) || !startsValue(f.cells[key+1].of(text)) {
		return false
	}
	m := f.readPair(text, key)
	m.series = f.section
	if !m.hasStep {
		m.step = f.tableStep.step
		m.hasStep = f.tableStep.hasStep
		m.awaitsStep = !m.hasStep && len(f.step) > 0
	}
	found.add(&m)
	if key+2 < len(f.cells) && startsValue(f.cells[key+2].of(text)) {
		m.readCell(f.cells[key+2].of(text))
		found.add(&m)
	}
	return true
}

// followPairs notes a row of two cells that starts a section or gives the step.
func (f *drawnTable) followPairs(l *line, found *findings) {
	if l.number > f.lastPair+2 { // more than one rule has come between, so this is another table
		f.section = f.section[:0]
		f.tableStep = mention{}
	}
	f.lastPair = l.number
	name, value := f.cells[0].of(l.text), f.cells[1].of(l.text)
	if len(value) == 0 {
		f.section = append(f.section[:0], name...)
	}
	if len(f.step) > 0 && bytes.Equal(name, f.step) {
		f.tableStep.readStep(value)
		found.step = f.tableStep.step
		found.hasStep = f.tableStep.hasStep
	}
}

// isFullName reports whether the metric is a name with its section before it, as train/loss is.
func (f *drawnTable) isFullName(name []byte) bool {
	rest, isInSection := bytes.CutPrefix(f.metric, f.section)
	return isInSection && bytes.Equal(rest, name)
}

// split finds a line's cells, and reports whether it has a bar. The bars at its ends may be left out.
func (f *drawnTable) split(text []byte) bool {
	f.cells = f.cells[:0]
	start, bars := 0, 0
	for i, c := range text {
		if c != '|' && c != symbolLead {
			continue
		}
		length := barLength(text, i)
		if length == 0 {
			continue
		}
		if cell := trimmed(text, start, i); bars > 0 || cell.start < cell.end {
			f.cells = append(f.cells, cell)
		}
		bars++
		start = i + length
	}
	if cell := trimmed(text, start, len(text)); cell.start < cell.end {
		f.cells = append(f.cells, cell)
	}
	return bars > 0 && len(f.cells) > 0
}

// barLength returns the length of the vertical bar at text[i], or 0.
func barLength(text []byte, i int) int {
	if at(text, i) == '|' {
		return 1
	}
	if at(text, i) != symbolLead {
		return 0
	}
	switch string(prefix(text[i:], symbolLength)) {
	case "│", "┃", "║", "┆", "┇", "┊", "┋":
		return symbolLength
	}
	return 0
}
