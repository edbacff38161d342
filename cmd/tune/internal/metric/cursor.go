package metric

import (
	"errors"
	"fmt"
	"math"

	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xmath"
)

// A cursor follows one metric in one output. A progress bar that redraws its line with carriage
// returns makes one step, with the value that it shows last.
type cursor struct {
	metric  *tracker
	formats []format
	json    *jsonFormat // the first of them, unless the metric has a regex
	series  []series    // for each format, as a table may well sum up what a progress bar has shown

	// Of the line being read:
	found   findings
	format  int    // which has read it
	matches bool   // Spec.Line
	excerpt []byte // the piece of a long line that has the metric

	previous previousLine

	last      *sample // that of a series, or unchecked
	unchecked sample
	pending   bool // it is not yet a step

	// Of the lines after that:
	blank      []byte // one that has the name with no number
	longerName string // of the number in summary
	summary    sample

	steps  int
	finite int // how many of the steps had a finite value
	result float64
	source sample // of the result, if that is not the last
	err    error  // the first that fails the metric
}

func newCursor(metric *tracker, formats []format) *cursor {
	c := &cursor{metric: metric, formats: formats, series: make([]series, len(formats))}
	c.last = &c.unchecked
	return c
}

var errBlank = errors.New("its last mention has no number: " +
	"if that line means something else, give the metric a `line` or a `regex`")

// A message quotes an excerpt of a line.
const (
	excerptLength = 200               // characters
	excerptBytes  = 2 * excerptLength // as characters may take several
	excerptLead   = 60                // bytes before the metric, in a line that is too long to show
)

func (s *sample) excerpt() string {
	start := 0
	if len(s.text) > excerptLength {
		start = max(0, min(s.start, len(s.text))-excerptLead)
	}
	return text.Clip(string(prefix(s.text[start:], excerptBytes)), excerptLength)
}

// read gives a line, or a piece of one, to the first format that accounts for it.
func (c *cursor) read(l *line) {
	wasEmpty := c.found.isEmpty()
	c.found.headings = l.headings
	for i := c.firstFormat(l); i < len(c.formats); i++ {
		if c.formats[i].read(l, &c.found) {
			c.format = i
			break
		}
		c.previous.isFollowed = false
		l.sameLayout = false
	}
	if l.isPiece || !c.found.isEmpty() {
		c.matches = c.matches || c.metric.wants(l.text) || c.metric.wantsUnder(c.found.headings, l.text)
	}
	if l.isPiece && wasEmpty && !c.found.isEmpty() {
		start := max(0, min(c.found.last.start, len(l.text))-excerptLead)
		c.excerpt = append(c.excerpt[:0], prefix(l.text[start:], excerptBytes)...)
	}
}

func (c *cursor) locateName(l *line) {
	name := c.metric.name
	l.places = appendPlaces(l.places[:0], l.text, name, l.from, l.to)
	l.mayHead = false
	for _, start := range l.places {
		after := l.text[start+len(name):]
		i, _ := valueStart(after)
		if i == 0 || !isDigit(at(after, i)) || startsProgressBar(after, i) {
			l.mayHead = true
		}
	}
	c.previous.names = len(l.places)
	c.previous.mayHead = l.mayHead
}

// endLine takes what a line has said. It is told whether a newline ended it, or a carriage return.
func (c *cursor) endLine(l *line, newline bool) {
	if !c.found.isEmpty() {
		if c.matches {
			c.take(l)
		}
		c.found.clear()
	}
	c.matches = false
	if c.found.hasStep && c.last.awaitsStep {
		c.last.step = c.found.step
		c.last.hasStep = true
		c.last.awaitsStep = false
	}
	c.found.hasStep = false
	if newline && !c.last.awaitsStep {
		c.flush()
	}
}

// flush makes a step of the last mention, unless it is one already.
func (c *cursor) flush() {
	if c.pending {
		c.pending = false
		c.step()
	}
}

func (c *cursor) take(l *line) {
	shown := l.text
	if l.isPiece {
		shown = c.excerpt
		c.found.last.start = 0
	}
	switch {
	case c.found.hasValue:
		if c.takeValue(shown, l.isPiece) {
			c.previous.number = l.number
		}
	case c.found.blank: // it is no step, as it may be a setting. But it must not have the last word.
		c.blank = append(c.blank[:0], prefix(shown, excerptBytes)...)
	case c.maySumUp(c.found.longerValue):
		c.longerName = string(c.found.longerName)
		c.summary.set(shown, &mention{})
	}
}

// takeValue reports whether the line has joined its series.
func (c *cursor) takeValue(shown []byte, isPiece bool) bool {
	if c.last.awaitsStep {
		c.flush()
	}
	c.pending = true
	c.blank = c.blank[:0]
	c.longerName = ""
	// A regex says by itself which lines are meant.
	isChecked := c.err == nil && !c.found.twoValues && !isPiece && c.metric.Regex == ""
	if isChecked && c.addToSeries(shown) {
		return true
	}
	c.last = &c.unchecked
	c.last.set(shown, &c.found.last)
	if c.found.twoValues && c.err == nil {
		c.err = explainTwoValues(c.metric.Spec, c.last)
	}
	return false
}

// addToSeries reports whether the line's series has kept it, as the last.
func (c *cursor) addToSeries(shown []byte) bool {
	s := &c.series[c.format]
	kept, both := s.add(shown, &c.found, c.previous.isFollowed)
	if both != nil {
		c.err = both.explain(c.metric.Name)
	}
	c.last = &s.last
	return kept
}

// maySumUp reports whether a number may be another reading of the last value. A count is none of a fraction.
func (c *cursor) maySumUp(value float64) bool {
	isCount := value == math.Trunc(value) && c.last.value != math.Trunc(c.last.value)
	takesLast := c.metric.Take == "" || c.metric.Take == Last
	return takesLast && !isCount && value != c.last.value
}

func (c *cursor) fail(line *sample, cause error) {
	if c.err == nil {
		c.err = fmt.Errorf("cannot read %s in %q: %w", c.metric.Name, line.excerpt(), cause)
	}
}

// step makes the last mention a step of the learning curve.
func (c *cursor) step() {
	value, err := c.takeLast()
	if err != nil {
		value = math.NaN()
		if !errors.Is(err, errNotWhole) { // that matters only in the last step
			c.fail(c.last, err)
		}
	}
	c.steps++
	c.metric.report(c, value)
}

// takeLast converts the last mention and, if it is finite, counts it towards the result.
func (c *cursor) takeLast() (float64, error) {
	if c.last.err != nil || !xmath.IsFinite(c.last.value) {
		return c.last.value, c.last.err
	}
	value, err := c.metric.convert(&c.last.mention)
	if err != nil {
		return 0, err
	}
	c.finite++
	switch {
	case c.finite > 1 && c.keepsResult(value):
	case c.metric.Take == Mean:
		c.result += (value - c.result) / float64(c.finite)
	case c.metric.Take == "" || c.metric.Take == Last:
		c.result = value
	default:
		c.result = value
		c.source.set(c.last.text, &c.last.mention)
	}
	return value, nil
}

// keepsResult reports whether the result so far stands against a later value.
func (c *cursor) keepsResult(later float64) bool {
	switch c.metric.Take {
	case First:
		return true
	case Min:
		return later >= c.result
	case Max:
		return later <= c.result
	}
	return false
}

func (c *cursor) reading() Reading {
	if c.last.err != nil {
		c.fail(c.last, c.last.err)
	}
	if len(c.blank) > 0 {
		c.fail(&sample{text: c.blank}, errBlank)
	}
	if c.err == nil {
		c.err = c.lastDoubt()
	}
	r := Reading{Name: c.metric.Name, Value: c.result, Unit: c.metric.keptUnit, Line: c.last.excerpt(), Err: c.err}
	r.Count = c.finite
	if !xmath.IsFinite(c.last.value) { // the run has diverged, however good it was before
		r.Value = c.last.value
	} else if c.source.text != nil {
		r.Line = c.source.excerpt()
	}
	return r
}

// lastDoubt is the second reading, if any, that only the end of the output shows.
func (c *cursor) lastDoubt() error {
	for i := range c.series {
		s := &c.series[i]
		if both := s.close(); both != nil {
			return both.explain(c.metric.Name)
		}
		if c.longerName != "" && s.isCurve() {
			return explainLongerName(c.metric.Name, c.longerName, &s.last, &c.summary)
		}
	}
	return nil
}
