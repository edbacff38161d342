package metric

import "bytes"

// A tag is a word that ends in a number, right before the metric's name. It is either a part of the name, as in
// "p99 latency", or a counter, as in "epoch3 loss". Only the run of its numbers tells which: a counter goes on evenly.
type tag struct {
	span       // in its line, or empty
	digits int // where they start
}

func tagBefore(text []byte, name int) tag {
	end := min(name, len(text))
	for end > 0 && isBetweenTagAndName(text[end-1]) {
		end--
	}
	if !isDigit(at(text, end-1)) {
		return tag{}
	}
	digits := end
	for isDigit(at(text, digits-1)) || at(text, digits-1) == '.' {
		digits--
	}
	start := digits
	for isLetter(at(text, start-1)) || at(text, start-1) == '-' || at(text, start-1) == '_' {
		start--
	}
	if !isLetter(at(text, start)) || isDigit(at(text, start-1)) {
		return tag{}
	}
	return tag{span: span{start: start, end: end}, digits: digits}
}

func isBetweenTagAndName(c byte) bool {
	return c == ' ' || c == '\t' || c == ':' || c == ']' || c == ')'
}

// A tagRun follows the tags of a series.
type tagRun struct {
	stride        float64 // of the last change
	changes, even int
	doubt         *twoReadings // two lines that only their tags tell apart
}

// add reports whether the next line has the tag of the last with another number.
func (r *tagRun) add(last *sample, text []byte, name int) bool {
	is := tagBefore(text, name)
	if is.end == 0 {
		return false
	}
	was := tagBefore(last.text, last.start)
	if !bytes.Equal(last.text[was.start:was.digits], text[is.start:is.digits]) {
		return false
	}
	from, _, _ := readNumber(last.text[was.digits:was.end])
	to, _, _ := readNumber(text[is.digits:is.end])
	if from == to {
		return false
	}
	stride := to - from
	if stride == r.stride || stride == 1 && r.stride >= 0 {
		r.even++
	}
	r.stride = stride
	r.changes++
	return true
}

// close returns two lines with different tags, unless the tags count: by one, or by the stride before, at half of
// their changes or more.
func (r *tagRun) close() *twoReadings {
	if 2*r.even >= r.changes {
		return nil
	}
	return r.doubt
}
