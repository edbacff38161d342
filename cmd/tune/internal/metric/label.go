package metric

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A label is what a line says about its metric: its words, less all that differs between the steps of one curve.
// That is numbers, their names and units, and a logger's stamp.
type label struct {
	before, after [][]byte // the words on each side of the metric
	counters      [][]byte // the whole numbers before it
	counterName   []byte   // of the first
}

// stampWords are what loggers put before a message, beside numbers: a severity, and the words of a date.
var stampWords = map[string]bool{
	"TRACE": true, "DEBUG": true, "INFO": true, "NOTICE": true, "SUCCESS": true, "WARN": true, "WARNING": true,
	"ERROR": true, "CRITICAL": true,
	"MON": true, "TUE": true, "WED": true, "THU": true, "FRI": true, "SAT": true, "SUN": true, "AM": true, "PM": true,
}

func isStamp(word []byte) bool {
	var room [len("CRITICAL")]byte
	if len(word) > len(room) {
		return false
	}
	for i, c := range word {
		room[i] = c &^ ('a' - 'A')
	}
	return stampWords[string(room[:len(word)])]
}

// mostWords bounds the work of comparing two labels.
const mostWords = 64

// parse reads a line's label. Its parts share the line's memory.
func (b *label) parse(s *sample) {
	*b = label{before: b.before[:0], after: b.after[:0], counters: b.counters[:0]}
	text := s.text
	firstCell := firstCellStart(text)
	var lastWord []byte
	for i := 0; i < len(text) && len(b.before)+len(b.after) < mostWords; {
		start := i
		r, width := utf8.DecodeRune(text[i:])
		switch {
		case isDigit(text[i]) || r == '?': // a progress bar has ?it/s before it has a number
			i = tokenEnd(text, i+1, s.isRow)
			if start < s.start && (!s.isRow || start == firstCell) {
				b.addCounter(text[start:i], lastWord)
			}
			_, i = readUnit(text, i)
			lastWord = nil
		case unicode.IsLetter(r):
			i = tokenEnd(text, i, s.isRow)
			lastWord = text[start:i]
			if isStamp(lastWord) {
				lastWord = nil
				continue
			}
			b.addWord(s, span{start: start, end: i})
		default:
			i += width
		}
	}
}

// firstCellStart returns where the first letter or digit of a row is.
func firstCellStart(text []byte) int {
	return bytes.IndexFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// tokenEnd returns the end of a word or a number, with all that is joined to it, as in 2027-01-04T12:00 or val/loss.
func tokenEnd(text []byte, i int, isRow bool) int {
	for i < len(text) {
		r, width := utf8.DecodeRune(text[i:])
		next := at(text, i+1)
		isInClock := isDigit(at(text, i-1)) && isDigit(next) && (r == ':' || r == ',' && !isRow)
		joins := (r == '.' || r == '-' || r == '/') && (isDigit(next) || isLetter(next)) || isInClock
		if !joins && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			break
		}
		i += width
	}
	return i
}

// addCounter takes 3 and the start of 3/10, but no time and no fraction.
func (b *label) addCounter(token, name []byte) {
	end := skipDigits(token, 0)
	if end == 0 || end < len(token) && token[end] != '/' || bytes.Count(token, []byte("/")) > 1 {
		return
	}
	if len(b.counters) == 0 {
		b.counterName = name
	}
	b.counters = append(b.counters, token[:end])
}

func (b *label) addWord(s *sample, place span) {
	word := place.of(s.text)
	isMetric := place.start <= s.start && s.start < place.end
	if isMetric || startsValue(word) || string(word) == s.unit || !s.isRow && namesNumber(s.text[place.end:]) {
		return
	}
	isAfter := place.start > s.start
	if digit := bytes.IndexAny(word, "0123456789"); digit >= 0 {
		switch {
		case s.isRow: // BM_Sort/64 names its row, but model-3.pt may just follow the row's counter
			isAfter = true
		case digit > 1 && word[digit-1] == '_' && skipDigits(word, digit) == len(word): // as in valid_0
			word = word[:digit-1]
		default: // an identifier, or a counter
			return
		}
	}
	if isAfter {
		b.after = append(b.after, word)
	} else {
		b.before = append(b.before, word)
	}
}

// namesNumber reports whether a number follows a word.
func namesNumber(after []byte) bool {
	i, _ := valueStart(after)
	return i > 0 && startsValue(after[skipWrappers(after, i):]) && !startsProgressBar(after, i)
}

// isParallel reports whether two labels are built alike, as "read:" and "write:" are. Their values agree by chance.
func (b *label) isParallel(other *label) bool {
	return len(b.before) == len(other.before) && len(b.counters) == len(other.counters)
}

// sameWord overlooks the case, and a plural as in "after 2 epochs".
func sameWord(a, b []byte) bool {
	plural := []byte("s")
	return bytes.EqualFold(bytes.TrimSuffix(a, plural), bytes.TrimSuffix(b, plural))
}

// hasOther reports whether one of the words is not among the others.
func hasOther(words, others [][]byte) bool {
	return slices.ContainsFunc(words, func(word []byte) bool {
		return !slices.ContainsFunc(others, func(other []byte) bool { return sameWord(word, other) })
	})
}
