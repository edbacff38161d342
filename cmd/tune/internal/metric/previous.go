package metric

import "bytes"

// A previousLine is one that gave a value. If the next differs from it only in its digits, as most of a long output do,
// it is in the same format, has the name in the same place, and has the same label.
type previousLine struct {
	number  int // of the line, or 0
	names   int // how often it has the metric's name
	mayHead bool

	isFollowed bool // by the line being read
	// A row's label includes the digits in its words. That it has none is looked into once for a run of lines.
	hasPlainWords bool
}

// firstFormat prepares a line for the formats, and returns the first that may account for it.
func (c *cursor) firstFormat(l *line) int {
	previous := &c.previous
	previous.hasPlainWords = previous.hasPlainWords && previous.isFollowed
	l.sameLayout = false
	isNext := previous.number > 0 && l.number == previous.number+1
	previous.isFollowed = isNext && !l.isPiece && c.follow(l)
	if !previous.isFollowed {
		c.locateName(l)
		return 0
	}
	l.mayHead = previous.mayHead
	return c.format
}

// follow reports whether a line is like the previous one, and tells the formats how.
func (c *cursor) follow(l *line) bool {
	previous := &c.previous
	l.places = l.places[:0]
	if c.last.isRow {
		if previous.names > 0 || !sameLayout(c.last.text, l.text) {
			return false
		}
		previous.hasPlainWords = previous.hasPlainWords || !hasNumberedWord(l.text)
		l.sameLayout = previous.hasPlainWords
		return l.sameLayout
	}
	if previous.names != 1 || c.metric.nameHasDigits {
		return false
	}
	start, isAlike := followDigits(c.last.text, l.text, c.last.start)
	l.places = append(l.places, start)
	return isAlike && bytes.HasPrefix(l.text[start:], c.metric.name)
}
