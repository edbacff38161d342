package metric

import (
	"bytes"
	"slices"

	"github.com/tune/tune/internal/xmath"
)

// A jsonTemplate is a line of JSON with holes for its numbers. A log's lines differ in little else, and one that fits
// the template has its metric in the same hole, which is found several times as fast as by a scanner.
type jsonTemplate struct {
	line     []byte
	document span
	holes    []span // in the line, in order

	valueHole, stepHole int    // indices of holes. The second is -1 if there is no step.
	shape               []byte // of the metric's path
	places              int    // how often the metric's name is in the line
	isValid             bool
}

// numberBytes holds the bytes that a hole takes. None of them has a part in the structure of a document.
var numberBytes = [256]bool{
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
	'.': true, '-': true, '+': true, 'e': true,
}

func skipNumberBytes(text []byte, i int) int {
	for i < len(text) && numberBytes[text[i]] {
		i++
	}
	return i
}

// addHoles makes a hole of each number in a part of the line that is no key, such as a value or a time stamp.
func (t *jsonTemplate) addHoles(start, end int) {
	for i := start; i < end; i++ {
		if startsHole(t.line, i) {
			hole := span{start: i, end: skipNumberBytes(t.line[:end], i)}
			t.holes = append(t.holes, hole)
			i = hole.end
		}
	}
}

func startsHole(text []byte, i int) bool {
	return isDigit(at(text, i)) || isMarkBeforeDigit(text, i, '-')
}

// fit returns what a line has in the holes of the value and of the step, if all outside the holes is the same.
func (t *jsonTemplate) fit(line []byte) (value, step []byte, ok bool) {
	i, known := 0, 0
	for k, hole := range t.holes {
		start := i + hole.start - known
		if !startsHole(line, start) || !bytes.Equal(line[i:start], t.line[known:hole.start]) {
			return nil, nil, false
		}
		i, known = skipNumberBytes(line, start), hole.end
		if k == t.valueHole {
			value = line[start:i]
		}
		if k == t.stepHole {
			step = line[start:i]
		}
	}
	return value, step, bytes.Equal(line[i:], t.line[known:])
}

// misfitsPerTemplate is how many lines must fail to fit before another is learned, which costs about as much as to
// scan it.
const misfitsPerTemplate = 8

// readByTemplate reads a whole line if it fits the template.
func (f *jsonFormat) readByTemplate(l *line) bool {
	t := &f.template
	if !t.isValid || len(l.places) != t.places || !bytes.Equal(t.shape, f.lastShape) {
		return false
	}
	valueText, stepText, ok := t.fit(l.text)
	if !ok {
		return false
	}
	m := mention{start: placeInLine(l, t.document.start), hasStep: f.stepName != ""}
	if m.value, ok = plainNumber(valueText); !ok {
		return false
	}
	if m.hasStep {
		if m.step, ok = plainNumber(stepText); !ok {
			return false
		}
	}
	f.last.quantity = m.quantity
	f.last.err = nil
	f.cursor.found.add(&m)
	return true
}

func plainNumber(text []byte) (float64, bool) {
	value, n, err := readNumber(text)
	return value, err == nil && n == len(text) && n <= longestToken && xmath.IsFinite(value)
}

// learn makes a template of the line whose document has just given a reading, if that is all that the line has.
func (f *jsonFormat) learn(r *jsonReading) {
	t, text := &f.template, f.line.text
	t.document = span{start: f.scanner.start, end: f.scanner.pos}
	before, after := text[:t.document.start], text[t.document.end:]
	isAlone := bytes.IndexByte(before, '{') < 0 && nextOpener(after, 0) == len(after) &&
		bytes.Count(before, []byte("[")) == bytes.Count(before, []byte("]"))
	isOutside := func(place int) bool { return place < t.document.start || place >= t.document.end }
	t.isValid = isAlone && r.isOnly && !slices.ContainsFunc(f.line.places, isOutside)
	if !t.isValid {
		return
	}
	t.line = append(t.line[:0], text...)
	t.holes = t.holes[:0]
	t.addHoles(0, t.document.start)
	for _, scalar := range f.scalars {
		t.addHoles(scalar.start, scalar.end)
	}
	t.addHoles(t.document.end, len(text))

	t.valueHole = slices.Index(t.holes, r.place)
	t.stepHole = -1
	if r.hasStep {
		t.stepHole = slices.Index(t.holes, r.stepPlace)
	}
	t.shape = append(t.shape[:0], f.lastShape...)
	t.places = len(f.line.places)
	t.isValid = t.valueHole >= 0 && (f.stepName == "" || t.stepHole >= 0)
}
