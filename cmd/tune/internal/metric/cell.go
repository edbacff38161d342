package metric

import (
	"bytes"
)

// A span is a part of a line, such as a word or a table's cell.
type span struct{ start, end int }

func (s span) of(text []byte) []byte { return text[s.start:s.end] }

// trimmed is text[start:end] without the spaces at its ends.
func trimmed(text []byte, start, end int) span {
	for start < end && text[start] == ' ' {
		start++
	}
	for start < end && text[end-1] == ' ' {
		end--
	}
	return span{start: start, end: end}
}

// appendWords adds the parts of a text that spaces and tabs divide.
func appendWords(words []span, text []byte) []span {
	for i := 0; i < len(text); i++ {
		if text[i] <= ' ' {
			continue
		}
		start := i
		for i < len(text) && text[i] > ' ' {
			i++
		}
		words = append(words, span{start: start, end: i})
	}
	return words
}

// startsNumber reports whether s starts with a digit, a sign or a point aside.
func startsNumber(s []byte) bool {
	if len(s) > 0 && isDigit(s[0]) {
		return true
	}
	_, i := readSign(s)
	return isDigit(at(s, i)) || isMarkBeforeDigit(s, i, '.')
}

// startsValue also takes a word that stands in place of a number, such as nan.
func startsValue(s []byte) bool {
	if startsNumber(s) {
		return true
	}
	_, _, err := readNumber(s)
	return err == nil
}

// isPlainNumber reports whether a cell is a number and no more. A header has none, though it may have 99% or 1st.
func isPlainNumber(cell []byte) bool {
	if !startsNumber(cell) {
		return false
	}
	_, n, err := readNumber(cell)
	return err != nil || n == len(cell)
}

func hasPlainNumber(text []byte, cells []span) bool {
	for _, cell := range cells {
		if isPlainNumber(cell.of(text)) {
			return true
		}
	}
	return false
}

// isEmptyCell reports whether a cell says that its row has no such value.
func isEmptyCell(cell []byte) bool { return len(cell) == 0 || string(cell) == "-" }

// readCell reads the quantity that a cell holds. A remark in parentheses may follow it.
func (m *mention) readCell(cell []byte) {
	if value, n := readShortDecimal(cell); n > 0 && n == len(cell) {
		m.quantity = quantity{value: value}
		m.err = nil
		return
	}
	if isLetter(at(cell, 0)) {
		cell = bytes.TrimSuffix(cell[skipWrappers(cell, 0):], []byte(")"))
	}
	var n int
	m.quantity, n, m.err = readQuantity(cell)
	if m.err == nil && n < len(cell) && at(cell, skipSpaces(cell, n)) != '(' {
		m.err = errNotWhole
	}
}

// isRule reports whether a line is only drawn, as under a header.
func isRule(text []byte) bool {
	for i := 0; i < len(text); i++ {
		if text[i] == symbolLead {
			i += symbolLength - 1
		} else if isLetter(text[i]) || isDigit(text[i]) {
			return false
		}
	}
	return true
}

// In UTF-8 the characters from U+2000 to U+2FFF, which are symbols such as bars and blocks, start with one byte.
const (
	symbolLead   = 0xe2
	symbolLength = 3
)
