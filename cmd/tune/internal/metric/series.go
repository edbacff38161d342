package metric

import (
	"bytes"
	"slices"
)

// A sample is a line that gave a metric a value.
type sample struct {
	text     []byte
	headings []byte // kept only in a series
	mention
}

func (s *sample) set(text []byte, m *mention) {
	series := append(s.series[:0], m.series...) //nolint:gocritic // it is put back below
	s.text = append(s.text[:0], text...)
	s.mention = *m
	s.series = series
}

// A series checks that the lines of one format are steps of one curve, and not several metrics under one name.
//
// Lines are of one kind if they have the same label. Two kinds are two readings, with one exception: a single line
// may come before the curve or after it, as "final loss" does, if one of the two labels only adds words to the other
// and they are not of the same step.
type series struct {
	last   sample
	length int // how many lines in a row were of its kind
	lines  int // of all kinds

	other       sample // the last line of the kind before
	kinds       int    // how often the kind has changed
	hadCurve    bool   // an earlier kind had several lines
	isUncounted bool   // neither that line nor the next had a counter

	tags tagRun

	labels [2]label // room to parse in
}

// add keeps a line as the last, unless it only says the last value again in other words.
// It also returns the two lines that cannot be of one curve, if there are such.
func (s *series) add(text []byte, found *findings, isAlike bool) (kept bool, both *twoReadings) {
	m := &found.last
	if s.length > 0 && string(m.series) != string(s.last.series) {
		return false, newTwoReadings(&s.last, &sample{text: text, mention: *m})
	}
	if s.length > 0 && areApart(s.last.headings, found.headings) && !m.agrees(&s.last.mention) {
		next := sample{text: text, headings: found.headings, mention: *m}
		if len(m.series) > 0 || s.hasSameLabel(&next) {
			return false, underHeadings(&s.last, &next)
		}
	}
	if s.length > 0 && !m.isRow && s.tags.add(&s.last, text, m.start) && s.tags.doubt == nil {
		if next := (sample{text: text, mention: *m}); s.hasSameLabel(&next) {
			s.tags.doubt = newTwoReadings(&s.last, &next)
		}
	}
	if s.length > 0 && !isAlike && !sameWords(text, s.last.text, m.isRow) {
		next := sample{text: text, mention: *m}
		was, is := &s.labels[0], &s.labels[1]
		was.parse(&s.last)
		is.parse(&next)
		if m.agrees(&s.last.mention) && !was.isParallel(is) {
			return false, nil
		}
		if !s.admits(&next, was, is) {
			return false, newTwoReadings(&s.last, &next)
		}
	}
	s.last.set(text, m)
	s.last.headings = append(s.last.headings[:0], found.headings...)
	s.length++
	s.lines++
	if s.hadCurve && s.length > 1 {
		return true, newTwoReadings(&s.other, &s.last)
	}
	return true, nil
}

// hasSameLabel reports whether neither a word nor a counter tells a line from the last.
func (s *series) hasSameLabel(next *sample) bool {
	was, is := &s.labels[0], &s.labels[1]
	was.parse(&s.last)
	is.parse(next)
	sameStep := slices.EqualFunc(was.counters, is.counters, bytes.Equal)
	if s.last.hasStep && next.hasStep {
		sameStep = s.last.step == next.step
	}
	return sameStep && slices.EqualFunc(was.before, is.before, sameWord)
}

// admits reports whether a line may follow the last, and starts a new kind if it is one.
func (s *series) admits(next *sample, was, is *label) bool {
	sameStep := len(is.counters) > 0 && slices.EqualFunc(was.counters, is.counters, bytes.Equal)
	nextStep := len(was.counters) > 0 && len(is.counters) > 0 && !bytes.Equal(was.counters[0], is.counters[0])
	if s.last.hasStep && next.hasStep {
		sameStep = s.last.step == next.step
		nextStep = !sameStep
	}
	// Words after the value are remarks on a step, such as "new best", as long as the steps go on.
	loses, gains := hasOther(was.before, is.before), hasOther(is.before, was.before)
	isNewKind := loses || gains
	if !nextStep {
		loses = loses || hasOther(was.after, is.after)
		gains = gains || hasOther(is.after, was.after)
	}
	switch {
	case loses && gains:
		return false
	case sameStep: // as "train 3" and "test 3" are
		return !loses && !gains && sameWord(was.counterName, is.counterName)
	case !isNewKind:
		if s.lines == 1 && (loses || gains) {
			s.leave(was, is)
		}
		return true
	}
	return s.startKind(was, is)
}

// startKind reports whether there is room for another kind: a line before the curve, the curve, and a line after it.
func (s *series) startKind(was, is *label) bool {
	isCurve := s.length > 1 || s.kinds > 0 && len(was.counters) > len(is.counters)
	if s.kinds > 0 && (s.hadCurve || !isCurve) {
		return false
	}
	s.leave(was, is)
	s.hadCurve = isCurve
	s.kinds++
	s.length = 0
	return true
}

// leave keeps the last line, as the next has other words.
func (s *series) leave(was, is *label) {
	s.other.set(s.last.text, &s.last.mention)
	s.isUncounted = len(was.counters) == 0 && len(is.counters) == 0
}

// close returns two lines with different words, if they were all and nothing shows that one is of a curve.
// It also returns two whose tags have turned out to be no counter.
func (s *series) close() *twoReadings {
	if s.isUncounted && s.lines == 2 {
		return newTwoReadings(&s.other, &s.last)
	}
	return s.tags.close()
}

// isCurve reports whether the last line is one of several, or has a counter.
func (s *series) isCurve() bool {
	s.labels[0].parse(&s.last)
	return s.length > 1 || len(s.labels[0].counters) > 0
}
