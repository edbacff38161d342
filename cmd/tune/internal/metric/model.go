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

// firstFormat prepares a line for the formats, and returns the first that may account for it.
func (c *cursor) firstFormat(l *line) int {
	m := &c.model
	m.hasPlainWords = m.hasPlainWords && m.isFollowed
	l.sameLayout = false
	m.isFollowed = m.number > 0 && l.number == m.number+1 && !l.isPiece && c.follow(l)
	if !m.isFollowed {
		c.locateName(l)
		return 0
	}
	l.mayHead = m.mayHead
	return c.format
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
