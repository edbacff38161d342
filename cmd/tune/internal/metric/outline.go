package metric

import "bytes"

// An outline knows the headings that a line stands under.
//
// A heading is a few words and a colon at the start of a line, as in "read: IOPS=7600", and heads the lines that are
// indented below it. One that has its line to itself, as "Validation:" or "[val]", also heads those that are not
// indented, up to a blank line.
type outline struct {
	path   []byte // the open headings, each with a colon and a space after it
	levels []level
	next   level // that the last line opens, if its title is not empty
	title  []byte
}

// A level is an open heading.
type level struct {
	indent  int
	isAlone bool // in its line
	start   int  // in the path
}

// deepestOutline bounds the memory for headings.
const deepestOutline = 8

// read returns the headings of the next line. They stay valid until the line after it.
func (o *outline) read(text []byte, indent int) []byte {
	if len(o.title) == 0 && len(o.levels) == 0 && !mayHaveTitle(text[indent:]) {
		return nil
	}
	if len(o.title) > 0 && len(o.levels) < deepestOutline {
		o.next.start = len(o.path)
		o.levels = append(o.levels, o.next)
		o.path = append(append(o.path, o.title...), ": "...)
	}
	title, isAlone := titleOf(text[indent:])
	o.title = append(o.title[:0], title...)
	o.next = level{indent: indent, isAlone: isAlone}
	for len(o.levels) > 0 {
		last := o.levels[len(o.levels)-1]
		if indent > last.indent || indent == last.indent && last.isAlone && !isAlone {
			break
		}
		o.levels = o.levels[:len(o.levels)-1]
		o.path = o.path[:last.start]
	}
	return o.path
}

// readBlank leaves a heading only the lines that are indented below it.
func (o *outline) readBlank() {
	for i := range o.levels {
		o.levels[i].isAlone = false
	}
}

// mayHaveTitle spares most lines a closer look.
func mayHaveTitle(text []byte) bool {
	return text[0] == '[' || isLetter(text[0]) && bytes.IndexByte(text, ':') >= 0
}

// titleOf returns the words of the heading that a line starts with, if any.
func titleOf(text []byte) (title []byte, isAlone bool) {
	start, mark := 0, byte(':')
	if text[0] == '[' {
		start, mark = 1, ']'
	}
	end := bytes.IndexByte(prefix(text, longestHeading), mark)
	if end <= start || !isLetter(text[end-1]) && text[end-1] != ' ' {
		return nil, false
	}
	isAlone = skipSpaces(text, end+1) == len(text)
	title = text[start:end]
	if mark == ']' && !isAlone || !isWords(title) || isStamp(title) {
		return nil, false
	}
	return bytes.TrimRight(title, " "), isAlone
}

// isWords reports whether a text has only words without digits.
func isWords(text []byte) bool {
	for _, c := range text {
		if !isLetter(c) && c != ' ' && c != '_' && c != '-' {
			return false
		}
	}
	return isLetter(at(text, 0))
}

// areApart reports whether two lines are under different headings, and neither is just further down than the other.
func areApart(a, b []byte) bool {
	shared := min(len(a), len(b))
	return shared > 0 && string(a[:shared]) != string(b[:shared])
}
