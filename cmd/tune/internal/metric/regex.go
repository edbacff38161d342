package metric

import (
	"bytes"
	"errors"
	"regexp"
	"regexp/syntax"
)

// regexFormat is the user's own: the number is what the first group matches, or the whole expression if it has none.
type regexFormat struct {
	re       *regexp.Regexp
	required []byte // by every line that matches
	suffix   []byte // the text that the expression has right after the group
	step     []byte
}

func newRegexFormat(spec Spec) (*regexFormat, error) {
	re, err := regexp.Compile(spec.Regex)
	if err != nil {
		return nil, err
	}
	tree, _ := syntax.Parse(spec.Regex, syntax.Perl) // Compile has just done the same
	f := &regexFormat{re: re, required: requiredText(tree), suffix: textAfterGroup(tree), step: []byte(spec.Step)}
	return f, nil
}

func (f *regexFormat) read(l *line, found *findings) bool {
	if !bytes.Contains(l.text, f.required) {
		return false
	}
	group := min(f.re.NumSubexp(), 1)
	for _, place := range f.re.FindAllSubmatchIndex(l.text, -1) {
		start, end := place[2*group], place[2*group+1]
		inRange := l.from <= place[0] && place[0] < l.to
		if inRange && start >= 0 {
			m := f.readCapture(l.text, start, end)
			found.add(&m)
		}
	}
	found.addStep(l.text, f.step)
	return true
}

// readCapture reads line[start:end], which must be one whole quantity.
func (f *regexFormat) readCapture(line []byte, start, end int) mention {
	start = skipSpaces(line[:end], start)
	capture := bytes.TrimSpace(line[start:end])
	q, n, err := readQuantity(capture)
	isPartial := err == nil && (n < len(capture) || cutsNumber(line, start, start+len(capture)))
	if isPartial || errors.Is(err, errNoNumber) {
		err = errNotWhole
	}
	m := mention{quantity: q, err: err, start: start}
	if err == nil && q.unit == "" {
		f.addUnit(&m, line[start:], n)
	}
	return m
}

// addUnit reads the unit that a capture of a given length has left out, since the next line may have another.
// One that the expression spells out cannot change, so the number stays as it was printed.
func (f *regexFormat) addUnit(m *mention, s []byte, length int) {
	q, n, err := readQuantity(s)
	if n <= length || bytes.HasPrefix(f.suffix, s[length:n]) {
		return
	}
	if err != nil {
		q.value = m.value
	}
	m.quantity = q
	m.unitIsBeside = true
}

func textAfterGroup(re *syntax.Regexp) []byte {
	if re.Op != syntax.OpConcat {
		return nil
	}
	for i, part := range re.Sub[1:] {
		if re.Sub[i].Op == syntax.OpCapture && re.Sub[i].Cap == 1 && part.Op == syntax.OpLiteral {
			return []byte(string(part.Rune))
		}
	}
	return nil
}

// cutsNumber reports whether line[start:end] is only a piece of a number, as ([\d.]+) takes of -7.5e-05.
// A comma ends a number here, since a regex is the way to read a line of CSV.
func cutsNumber(line []byte, start, end int) bool {
	return numberStartsBefore(line, start) || numberGoesOn(line, end)
}

func numberStartsBefore(line []byte, start int) bool {
	previous := at(line, start-1)
	beforeThat := at(line, start-2)
	switch previous {
	case '-': // a sign, unless it is the hyphen of 3-5 or top-5
		return !isDigit(beforeThat) && !isLetter(beforeThat)
	case '.':
		return isDigit(beforeThat)
	}
	return isDigit(previous)
}

func numberGoesOn(line []byte, end int) bool {
	if !isDigit(at(line, end-1)) {
		return false
	}
	return isDigit(at(line, end)) || isMarkBeforeDigit(line, end, '.') || hasExponent(line, end)
}

// requiredText is the longest text that every match of an expression holds. Lines without it are skipped fast.
func requiredText(re *syntax.Regexp) []byte {
	var longest []byte
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			longest = []byte(string(re.Rune))
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range re.Sub {
			if text := requiredText(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}
