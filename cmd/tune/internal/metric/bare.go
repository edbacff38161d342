package metric

import (
	"bytes"
	"errors"
)

// This file reads a line that is just a number, which stands for the metric of the default name.

// bareNumber reads a line that is just a number.
func bareNumber(line []byte) (mention, bool) {
	if len(line) > len("-infinity") && !startsNumber(line) { // this spares most lines a closer look
		return mention{}, false
	}
	value, n, err := readNumber(line)
	if errors.Is(err, errComma) {
		// With more commas, it is a row of CSV.
		oneComma := bytes.Count(line, []byte(",")) == 1
		return mention{err: err}, oneComma && len(bytes.Trim(line, "+-0123456789.,")) == 0
	}
	return mention{quantity: quantity{value: value}}, err == nil && n == len(line)
}

// readBareNumber notes a line that is just a number, unless it is the last of an array in a JSON document.
func (s *stream) readBareNumber() {
	if s.line.isPiece || s.documents.isInDocument() {
		return
	}
	text := bytes.TrimSpace(s.line.text)
	if m, ok := bareNumber(text); ok {
		s.bare.set(text, &m)
	}
}
