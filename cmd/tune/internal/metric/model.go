package metric

import "bytes"

// A model is a line that gave a value. If the next differs from it only in its digits, as most of a long output do,
// it is in the same format, has the name in the same place, and has the same label.
type model struct {
	number  int // of the line, or 0
	names   int // how often it has the metric's name
	mayHead bool

	isFollowed bool // by the line being read
	// A row's label includes the digits in its words. That it has none is looked into once for a run of lines.
	hasPlainWords bool
}

// readAlike reads a line if it follows the model.
func (c *cursor) readAlike(l *line) bool {
	m := &c.model
	m.hasPlainWords = m.hasPlainWords && m.isFollowed
	m.isFollowed, l.sameLayout = false, false
	if m.number == 0 || l.number != m.number+1 || l.isPiece || !c.follow(l) {
		return false
	}
	l.mayHead = m.mayHead
	m.isFollowed = c.formats[c.format].read(l, &c.found)
	c.matches = m.isFollowed && c.metric.wants(l.text)
	l.sameLayout = false
	return m.isFollowed
}

// follow reports whether a line is like the model, and tells the formats how.
func (c *cursor) follow(l *line) bool {
	m := &c.model
	l.places = l.places[:0]
	if c.last.isRow {
		if m.names > 0 || !sameLayout(c.last.text, l.text) {
			return false
		}
		m.hasPlainWords = m.hasPlainWords || !hasNumberedWord(l.text)
		l.sameLayout = m.hasPlainWords
		return l.sameLayout
	}
	if m.names != 1 || c.metric.nameHasDigits {
		return false
	}
	start, isAlike := followDigits(c.last.text, l.text, c.last.start)
	l.places = append(l.places, start)
	return isAlike && bytes.HasPrefix(l.text[start:], c.metric.name)
}
