package metric

import (
	"bytes"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// nameValue is the format of "name: 1", "name=1", "'name': 1" and "name 1", anywhere in a line.
type nameValue struct {
	names
	mayBeProse bool // the name is a common word, as in "using the default value 3"
	isRate     bool // the name is a unit such as MB/s or ns/op, which may stand after its number
}

func newNameValue(wanted names) *nameValue {
	name := string(wanted.metric)
	amount, per, hasPer := strings.Cut(name, "/")
	isRate := seconds[per] > 0 || per == "op" || hasPer && terms[amount].base != countBase
	return &nameValue{names: wanted, mayBeProse: name == defaultName, isRate: isRate}
}

func (f *nameValue) read(l *line, found *findings) bool {
	for _, start := range l.places {
		end := start + len(f.metric)
		before, after := l.text[:start], l.text[end:]
		if f.mayBeProse && isProse(before, after) {
			continue
		}
		m := mention{start: start}
		if !(f.isRate && m.readBeforeRate(before, after)) && !m.readAfterName(after) {
			f.readLongerName(after, found)
			continue
		}
		if m.unit == "" && !m.prefixed {
			m.unit = unitInHeading(before)
			m.unitIsBeside = m.unit != ""
		}
		found.add(&m)
	}
	found.addStep(l.text, f.step)
	return !found.isEmpty()
}

// isProse reports whether a name stands between a word and a number, as in a sentence.
func isProse(before, after []byte) bool {
	return isLetter(at(before, len(before)-2)) && isMarkBeforeDigit(after, 0, ' ')
}

// appendPlaces adds where a name starts within text[from:to], other than as the end of a longer one.
func appendPlaces(places []int, text, name []byte, from, to int) []int {
	for len(name) > 0 {
		offset := bytes.Index(text[from:], name)
		start := from + offset
		if offset < 0 || start >= to {
			break
		}
		if !continuesName(text[:start]) {
			places = append(places, start)
		}
		from = start + len(name)
	}
	return places
}

// continuesName reports whether a name after the text would be only the end of a longer one.
func continuesName(before []byte) bool {
	if at(before, len(before)-1) == ' ' {
		return false
	}
	r, width := utf8.DecodeLastRune(before)
	if r == '.' {
		return at(before, len(before)-width-1) != '.' // "done...loss" is no dotted name
	}
	return r == '_' || r == '/' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// valueStart returns where the value starts in what follows a name, or 0 if the name goes on.
func valueStart(s []byte) (start int, assigned bool) {
	nameEnd := 0
	if at(s, 0) != ' ' { // this spares most names the call
		nameEnd = skipNameEnd(s)
	}
	i := skipSpaces(s, nameEnd)
	if !isAssignment(at(s, i)) {
		if i == nameEnd {
			return 0, false
		}
		return i, false
	}
	i++
	if at(s, i) == '>' || at(s, i) == '=' { // the second half of =>, := or ==
		i++
	}
	return skipQuote(s, skipSpaces(s, skipBold(s, i))), true
}

// skipNameEnd passes over what may close a name: a quote, Markdown's stars, or dots that lead up to the value.
func skipNameEnd(s []byte) int {
	i := 0
	switch at(s, 0) {
	case '"', '\'':
		return 1
	case '*':
		return skipBold(s, 0)
	case '.':
		for at(s, i) == '.' {
			i++
		}
		if at(s, i) != ':' { // as in "computing the loss... 3 left"
			return 0
		}
	}
	return i
}

func skipBold(s []byte, i int) int {
	if at(s, i) == '*' && at(s, i+1) == '*' {
		return i + len("**")
	}
	return i
}

// readAfterName reads what follows a name. After a mere space, only a number makes a mention.
func (m *mention) readAfterName(s []byte) bool {
	i, assigned := valueStart(s)
	if i == 0 || startsProgressBar(s, i) {
		return false
	}
	if isLetter(at(s, i)) {
		i = skipWrappers(s, i)
	}
	if assigned && at(s, i) == '[' {
		i = skipToOnlyItem(s, i)
	}
	m.quantity, _, m.err = readQuantity(s[i:])
	return assigned || m.err == nil || errors.Is(m.err, errComma) || errors.Is(m.err, errChange)
}

// skipToOnlyItem returns where the number is in brackets that hold no more, as in "99.00th=[  120]", or else i.
func skipToOnlyItem(s []byte, i int) int {
	start := skipSpaces(s, i+1)
	if _, n, err := readNumber(s[start:]); err == nil && at(s, start+n) == ']' {
		return start
	}
	return i
}

// readBeforeRate reads the number before a rate, as in "(38.5 MiB/sec)" and "14 ops/s 192 MB/s".
// In "step 3 ops/s 14" the number after it has no other name, so that one is meant.
func (m *mention) readBeforeRate(before, after []byte) bool {
	next := skipSpaces(after, 0)
	if at(after, next) == '(' { // a remark, as in "15 ns/iter (+/- 2)"
		next = skipSpaces(after, furtherWordEnd(after, next))
	}
	endsThere := next == len(after) || strings.IndexByte(",;)]|", after[next]) >= 0
	if !bytes.HasSuffix(before, []byte(" ")) || !endsThere && !startsWithOwnUnit(after[next:]) {
		return false
	}
	before = bytes.TrimRight(before, " ")
	number := before[bytes.LastIndexAny(before, " \t([=")+1:]
	if !isPlainNumber(number) {
		return false
	}
	m.value, _, m.err = readNumber(number)
	return true
}

// startsWithOwnUnit reports whether s starts with a number that says what it is, as "2.5 seconds" and "5 allocs/op" do.
func startsWithOwnUnit(s []byte) bool {
	q, n, err := readQuantity(s)
	start := skipSpaces(s, n)
	return err == nil && (q.unit != "" || bytes.HasSuffix(s[start:unitEnd(s, start)], []byte("/op")))
}

// startsProgressBar reports whether s[i:] is like "45%|██  |", which tells how far a job is and measures nothing.
func startsProgressBar(s []byte, i int) bool {
	end := skipDigits(s, i)
	if at(s, end) != '%' || at(s, end+1) != '|' {
		return false
	}
	fill := at(s, end+2)
	return fill >= utf8.RuneSelf || fill == '#' || isDigit(fill) || fill == ' ' && at(s, end+3) == ' '
}

func skipQuote(s []byte, i int) int {
	if isQuote(at(s, i)) {
		return i + 1
	}
	return i
}

// wrappers are how Python's libraries print a bare number.
var wrappers = []string{"tensor(", "np.float64(", "np.float32(", "np.int64(", "array("}

func skipWrappers(s []byte, i int) int {
	for _, wrapper := range wrappers {
		if string(prefix(s[i:], len(wrapper))) == wrapper {
			i += len(wrapper)
		}
	}
	return i
}

// mostFurtherWords is how many words may make a name longer before an assignment. Before a mere space it is one.
const mostFurtherWords = 3

// readLongerName notes a number whose name starts with the metric's, as in "rmse mean 5" or "rmse (5 folds): 5".
func (f *nameValue) readLongerName(after []byte, found *findings) {
	end := 0
	for words := 1; words <= mostFurtherWords && at(after, end) == ' '; words++ {
		start := end + 1
		end = furtherWordEnd(after, start)
		if end == start {
			return
		}
		var m mention
		_, assigned := valueStart(after[end:])
		if (assigned || words == 1) && m.readAfterName(after[end:]) && m.err == nil {
			found.longerName = append(append(found.longerName[:0], f.metric...), after[:end]...)
			found.longerValue = m.value
			return
		}
	}
}

// longestParenthesis bounds the search for the end of one.
const longestParenthesis = 40

// furtherWordEnd returns the end of the word or the parenthesis at s[i].
func furtherWordEnd(s []byte, i int) int {
	if at(s, i) == '(' {
		return i + 1 + bytes.IndexByte(prefix(s[i:], longestParenthesis), ')')
	}
	for isLetter(at(s, i)) {
		i++
	}
	return i
}

// unitInHeading returns the unit of a line that starts like "clat (usec): min=3, avg=5", given the text before a name.
func unitInHeading(before []byte) string {
	before = prefix(before, longestHeading)
	end := bytes.IndexByte(before, ')')
	if at(before, end+1) != ':' || end < 0 || isDigit(at(before, skipSpaces(before, end+2))) {
		return ""
	}
	start := bytes.LastIndexByte(before[:end], '(') + 1
	word := before[start:end]
	if start == 0 || terms[string(word)].base == countBase {
		return ""
	}
	unit, _ := readUnit(word, 0)
	return unit
}

// longestHeading is how far into a line its heading may reach.
const longestHeading = 32
