package metric

import (
	"errors"

	"github.com/tune/tune/internal/xmath"
)

// This file reads the number that Spec.Step names.

// addStep gives a line's value the step that the line names.
func (f *findings) addStep(text, name []byte) {
	if f.hasValue && len(name) > 0 {
		f.last.step, f.last.hasStep = stepIn(text, name)
	}
}

// stepIn reads the first number that has a name in a line. Of "epoch 3/10" and "epoch [3/10]" that is 3.
func stepIn(text, name []byte) (float64, bool) {
	var room [4]int
	for _, place := range appendPlaces(room[:0], text, name, 0, len(text)) {
		after := text[place+len(name):]
		i, _ := valueStart(after)
		if at(after, i) == '[' {
			i = skipSpaces(after, i+1)
		}
		if i == 0 || !isDigit(at(after, i)) {
			continue
		}
		step, length, err := readNumber(after[i:])
		if isLetter(at(after, i+length)) { // a prefix, as in 1.5k
			q, _ := withUnit(after[i:], step, length)
			step = q.value
		}
		if errors.Is(err, errComma) { // as in "epoch=3,4"
			continue
		}
		return step, xmath.IsFinite(step)
	}
	return 0, false
}

// readStep reads the cell of a curve's axis. Of 3/10 that is 3.
func (m *mention) readStep(cell []byte) {
	step, _, err := readNumber(cell)
	m.step, m.hasStep = step, err == nil && xmath.IsFinite(step)
}
