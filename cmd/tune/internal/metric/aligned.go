package metric

import (
	"errors"
	"slices"
	"unicode/utf8"
)

// alignedTable is the format of a header with rows below it, where only spaces divide the columns. Any sentence
// may look like such a header, so its first row must come right after it. Later rows may follow other lines, if they
// have the shape of the row before.
type alignedTable struct {
	names
	bar            *barHeader
	words          []span // of the line being read
	cell, stepCell span   // of the latest row

	isNamed    bool // the metric has been printed with its number
	isOpen     bool
	header     layout
	column     heading
	isDoubled  bool // two headings have the name
	stepColumn heading
	hasStep    bool

	lastLine  int   // the number of the table's latest line
	lastShape shape // of its latest row
	rivalLine int   // the number of the latest line that may be another table's header
}

// A layout counts the parts of a line. A gap is a tab, or two spaces or more. Gaps divide groups of words.
type layout struct{ words, groups int }

// A heading is where a name stands in a header.
type heading struct {
	word, group int // which of those it is, or -1 if it is not exactly one
	left, right int // in characters
}

// A shape tells how many words a row has, and which of its first 64 are values.
type shape struct {
	words  int
	values uint64
}

var errUnsureRow = errors.New("the line before it may be the header of another table: " +
	"give the metric a `line` that matches its own rows, or a `regex`")

func (f *alignedTable) read(l *line, found *findings) bool {
	if l.sameLayout {
		f.lastLine = l.number
		return f.readCells(l, found, nil)
	}
	f.isNamed = f.isNamed || len(l.places) > 0 && !l.mayHead
	if l.isPiece {
		return false
	}
	if !f.isOpen && !l.mayHead {
		return f.readUnderBar(l, found)
	}
	if l.number == f.lastLine+1 && isRule(l.text) {
		f.lastLine = l.number
		return false
	}
	f.words = appendWords(f.words[:0], l.text)
	if skipCommentMark(l.text) > 0 {
		f.words = slices.Delete(f.words, 0, 1)
	}
	if l.mayHead && f.readHeader(l) {
		return false // it may as well be "loss: mse"
	}
	if !f.isOpen || len(f.words) == 0 {
		return false
	}
	if !f.hasValue(l) && f.readRow(l, found) {
		return true
	}
	f.passOver(l)
	return false
}

// hasValue reports whether the line gives the metric by name.
func (f *alignedTable) hasValue(l *line) bool {
	for _, start := range l.places {
		var m mention
		if m.readAfterName(l.text[start+len(f.metric):]) {
			return true
		}
	}
	return false
}

func (f *alignedTable) readHeader(l *line) bool {
	if hasPlainNumber(l.text, f.words) || f.hasValue(l) {
		return false
	}
	column, count := f.findHeading(l.text, f.metric)
	if count == 0 {
		return false
	}
	header := f.layout(l.text)
	if f.isNamed && header == (layout{words: 2, groups: 1}) { // a title, such as "Latency Distribution"
		return false
	}
	isLikeHeader := header.words == f.header.words || header.groups > 1
	if f.isOpen && f.lastShape.words > 0 && !isLikeHeader { // a message between the rows
		return false
	}
	f.isOpen = true
	f.header = header
	f.column = column
	f.isDoubled = count > 1
	f.stepColumn, count = f.findHeading(l.text, f.step)
	f.hasStep = count > 0
	f.lastLine = l.number
	f.lastShape = shape{}
	f.shareIfBar(l.text)
	return true
}

// findHeading returns where a name stands in the header, and how often. It counts as part of a longer heading, as in
// "Train Loss", only if it is no heading by itself.
func (f *alignedTable) findHeading(text, name []byte) (found heading, count int) {
	const mostPlaces = 16 // which bounds the work on a line that repeats the name
	var room [mostPlaces]int
	places := appendPlaces(room[:0], text, name, 0, len(text))
	if len(places) > mostPlaces {
		return heading{}, 0
	}
	for _, start := range places {
		end := start + len(name)
		if next := at(text, end); next > ' ' && next != ')' && next != ':' {
			continue
		}
		h := f.headingAt(text, span{start: start, end: end})
		switch isWhole, wasWhole := h.group >= 0, found.group >= 0; {
		case count == 0 || isWhole && !wasWhole:
			found, count = h, 1
		case isWhole == wasWhole:
			count++
		}
	}
	return found, count
}

func (f *alignedTable) headingAt(text []byte, name span) heading {
	h := heading{word: -1, group: -1, left: utf8.RuneCount(text[:name.start]), right: utf8.RuneCount(text[:name.end])}
	group := -1
	for i, word := range f.words {
		if f.startsGroup(text, i) {
			group++
			if f.groupAt(text, i) == name {
				h.group = group
			}
		}
		if word.start <= name.start && name.end <= word.end {
			h.word = i
		}
	}
	return h
}

func (f *alignedTable) startsGroup(text []byte, word int) bool {
	if word == 0 {
		return true
	}
	gap := f.words[word-1].end
	return f.words[word].start > gap+1 || text[gap] == '\t'
}

// groupAt returns the rest of a group from a word on.
func (f *alignedTable) groupAt(text []byte, word int) span {
	last := word
	for last+1 < len(f.words) && !f.startsGroup(text, last+1) {
		last++
	}
	return span{start: f.words[word].start, end: f.words[last].end}
}

func (f *alignedTable) layout(text []byte) layout {
	counts := layout{words: len(f.words)}
	for i := range f.words {
		if f.startsGroup(text, i) {
			counts.groups++
		}
	}
	return counts
}

func (f *alignedTable) shape(text []byte) shape {
	s := shape{words: len(f.words)}
	for i, word := range f.words {
		if startsValue(word.of(text)) {
			s.values |= 1 << i
		}
	}
	return s
}

func (f *alignedTable) readRow(l *line, found *findings) bool {
	row, rowShape := f.layout(l.text), f.shape(l.text)
	follows := l.number == f.lastLine+1
	isAligned := f.header.groups > 1 && row.groups > 1
	if rowShape != f.lastShape && (!follows || !isAligned && !f.isPlainRow(rowShape)) {
		return false
	}
	word := f.wordUnder(l.text, row, f.column)
	if rowShape.values == 0 || word < 0 && f.lastShape.words == 0 {
		return false
	}
	f.lastLine = l.number
	if word < 0 {
		return true
	}
	f.cell = f.cellAt(l.text, word)
	f.stepCell = span{}
	if isEmptyCell(f.cell.of(l.text)) {
		return true
	}
	if f.hasStep {
		if step := f.wordUnder(l.text, row, f.stepColumn); step >= 0 {
			f.stepCell = f.words[step]
		}
	}
	var doubt error
	if l.number == f.rivalLine+1 && !follows {
		doubt = errUnsureRow
	}
	if !f.readCells(l, found, doubt) {
		return false
	}
	f.lastShape = rowShape
	return true
}

// readCells reports whether a row has a number for the metric, which a doubt makes an error.
func (f *alignedTable) readCells(l *line, found *findings, doubt error) bool {
	m := mention{start: f.cell.start, isRow: true}
	m.readCell(f.cell.of(l.text))
	if m.err != nil && errors.Is(m.err, errNoNumber) {
		return false
	}
	if doubt != nil {
		m.err = doubt
	}
	if f.hasStep {
		m.readStep(f.stepCell.of(l.text))
	}
	found.add(&m)
	found.twoValues = found.twoValues || f.isDoubled
	return true
}

// isPlainRow reports whether a line without gaps is a row, and no sentence: it has a word for each heading, and they
// are values. One may be a label, if that leaves two values.
func (f *alignedTable) isPlainRow(s shape) bool {
	labels := ^s.values & (1<<s.words - 1)
	return s.words == f.header.words && (labels == 0 || labels&(labels-1) == 0 && s.words > 2)
}

// wordUnder returns which of a row's words starts the cell under a heading, or -1.
func (f *alignedTable) wordUnder(text []byte, row layout, h heading) int {
	if h.group >= 0 && row.groups == f.header.groups {
		return f.startOfGroup(text, h.group)
	}
	isCounted := h.word >= 0 && row.words == f.header.words
	if isCounted && (f.header.groups == f.header.words || f.header.groups == 1 || row.groups == 1) {
		return h.word
	}
	if f.header.groups == 1 || row.groups == 1 {
		return -1
	}
	word, endsAlike := f.wordAt(text, h)
	if isCounted && !endsAlike {
		return h.word
	}
	// The heading may stand over a unit, as over that of "12.3 ns".
	if word > 0 && !startsValue(f.words[word].of(text)) && !f.startsGroup(text, word) {
		return word - 1
	}
	return word
}

func (f *alignedTable) startOfGroup(text []byte, group int) int {
	for i := range f.words {
		if f.startsGroup(text, i) {
			group--
		}
		if group < 0 {
			return i
		}
	}
	return -1
}

// wordAt returns the word that ends where a heading does, or else the first that is under it, or -1.
func (f *alignedTable) wordAt(text []byte, h heading) (word int, endsAlike bool) {
	word = -1
	right, counted := 0, 0
	for i, w := range f.words {
		left := right + utf8.RuneCount(text[counted:w.start])
		if left >= h.right {
			break
		}
		right, counted = left+utf8.RuneCount(w.of(text)), w.end
		if right == h.right {
			return i, true
		}
		if word < 0 && right > h.left {
			word = i
		}
	}
	return word, false
}

// cellAt returns a word, with the next if that is its unit.
func (f *alignedTable) cellAt(text []byte, word int) span {
	cell := f.words[word]
	if word+1 == len(f.words) || f.startsGroup(text, word+1) {
		return cell
	}
	joined := span{start: cell.start, end: f.words[word+1].end}
	if unit, end := readUnit(text[:joined.end], cell.end); unit != "" && end == joined.end {
		return joined
	}
	return cell
}

// passOver ends the table at a line that shows that it had no rows, or that is the header of another.
func (f *alignedTable) passOver(l *line) {
	if f.lastShape.words == 0 && l.number != f.lastLine {
		f.isOpen = false
		return
	}
	if hasPlainNumber(l.text, f.words) || isRule(l.text) {
		return
	}
	other := f.layout(l.text)
	switch {
	case f.header.groups > 1 && other.groups > 1:
		f.isOpen = false
	case f.header.groups == 1 && other.words == f.header.words:
		f.rivalLine = l.number
	}
}

// A barHeader is a header that is the title of a progress bar. The bar is drawn on standard error, while its rows may
// go to standard output, so the outputs share it.
type barHeader struct {
	words  int // before the bar, or 0 if there has been none
	column heading
}

func (f *alignedTable) shareIfBar(text []byte) {
	words := slices.IndexFunc(f.words, func(word span) bool { return startsProgressBar(text, word.start) })
	if words > 0 && f.column.word >= 0 && !f.isDoubled {
		*f.bar = barHeader{words: words, column: f.column}
	}
}

// readUnderBar reads a row with no header right above it. It must have a cell for each heading, in the same place.
func (f *alignedTable) readUnderBar(l *line, found *findings) bool {
	if f.bar.words == 0 || len(l.places) > 0 {
		return false
	}
	f.words = appendWords(f.words[:0], l.text)
	if len(f.words) != f.bar.words || f.layout(l.text).groups != f.bar.words {
		return false
	}
	if word, _ := f.wordAt(l.text, f.bar.column); word != f.bar.column.word {
		return false
	}
	f.cell = f.words[f.bar.column.word]
	f.stepCell = span{}
	return isPlainNumber(f.cell.of(l.text)) && f.readCells(l, found, nil)
}
