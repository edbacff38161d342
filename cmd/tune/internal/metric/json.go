package metric

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tune/tune/internal/xmath"
)

// jsonFormat reads documents, on one line or many. It accounts for one that has its metric or has several lines,
// and leaves the rest to the other formats: the text around a document, and a log's {"message": "loss 0.1"}.
type jsonFormat struct {
	scanner *jsonScanner
	*jsonQuery
	// A document may end long after its number, and a line may hold a whole curve. Those steps go straight here.
	cursor *cursor

	// Of the line being read:
	line     *line
	origin   int  // the column of its text's first byte
	claimed  span // of its text
	isWanted bool // by Spec.Line

	// Of the first line of the open document:
	heading       []byte // the text before the document
	headingWanted bool

	template   jsonTemplate
	misfits    int    // lines since the last that fitted it
	isLearning bool   // the line being read
	scalars    []span // its values, if so

	shown        []byte // stands for the line of a step that has none of its own
	isBroken     bool   // a document with the metric was
	stepsAtBreak int
}

func newJSONFormat(spec Spec, c *cursor) *jsonFormat {
	f := &jsonFormat{cursor: c, jsonQuery: newJSONQuery(spec), line: &line{}}
	f.jsonQuery.output = f
	f.scanner = newJSONScanner(f)
	return f
}

func (f *jsonFormat) read(l *line, _ *findings) bool {
	s := f.scanner
	if s.isIdle() && !l.isPiece && nextOpener(l.text, 0) == len(l.text) {
		return false
	}
	f.isWanted = l.isPiece || f.cursor.metric.Line == "" || f.cursor.metric.wants(l.text) // the cursor checks pieces
	isPlainLine := s.isIdle() && !l.isPiece && f.isWanted && (len(l.places) > 0 || f.path != nil)
	if isPlainLine && f.readByTemplate(l) {
		f.misfits = 1
		return true
	}
	f.isLearning = isPlainLine && f.misfits%misfitsPerTemplate == 0
	if isPlainLine {
		f.misfits++
	}
	return f.scan(l)
}

func (f *jsonFormat) scan(l *line) bool {
	s := f.scanner
	f.line = l
	f.origin = s.column - l.from
	f.claimed = span{start: math.MaxInt}
	f.muted = !f.isWanted && !(s.multiline && f.headingWanted)

	f.scalars = f.scalars[:0]
	s.feed(l.text[l.from:l.to])
	start := s.start - f.origin
	if len(s.frames) > 0 && !s.multiline && start >= l.from {
		f.heading = append(f.heading[:0], l.text[max(0, start-excerptLead):start]...)
		f.headingWanted = f.isWanted
	}
	if l.to == len(l.text) {
		s.endLine()
	}
	if s.isInDocument() {
		f.claim(start, len(l.text))
	}
	if f.claimed.end == 0 {
		return false
	}
	l.places = slices.DeleteFunc(l.places, func(i int) bool { return f.claimed.start <= i && i < f.claimed.end })
	return len(l.places) == 0
}

func (f *jsonFormat) claim(start, end int) {
	if start < end {
		f.claimed = span{start: min(f.claimed.start, start), end: max(f.claimed.end, end)}
	}
}

func (f *jsonFormat) scalar(s *jsonScanner, text []byte) {
	if f.isLearning && s.firstQuote != 0 {
		f.scalars = append(f.scalars, s.placeOf(text))
	}
	f.jsonQuery.scalar(s, text)
}

func (f *jsonFormat) end(s *jsonScanner, how jsonEnding) {
	start := s.start - f.origin
	if how == jsonMistaken && start < f.line.from && f.line.isPiece { // the other formats have missed its start
		how = jsonBroken
	}
	// Without a key, as in "[1] done", a bracket is text unless it has its line to itself.
	isText := s.firstQuote == 0 && !s.multiline &&
		(s.hasPrefix || skipSpaces(f.line.text, max(0, s.pos-f.origin)) < len(f.line.text))
	if isText || s.firstQuote == 0 && how != jsonComplete {
		f.forget()
		return
	}
	if f.finish(s, how) || s.multiline {
		f.claim(start, s.pos-f.origin)
	}
}

func (f *jsonFormat) debris(text []byte) {
	f.claim(f.line.to-len(text), len(f.line.text))
	f.jsonQuery.debris(text)
}

func (f *jsonFormat) take(r *jsonReading, isRecord bool) {
	c := f.cursor
	m := mention{quantity: r.quantity, err: r.err, step: r.step, hasStep: r.hasStep}
	if !isRecord && !f.scanner.multiline {
		m.start = placeInLine(f.line, f.scanner.start-f.origin)
		c.found.add(&m)
		if f.isLearning && r.err == nil {
			f.learn(r)
		}
		return
	}
	f.shown = f.shown[:0]
	if f.scanner.multiline {
		f.shown = append(f.shown, f.heading...)
	}
	m.start = len(f.shown)
	f.shown = append(append(f.shown, r.path...), ": "...)
	if r.err != nil {
		f.shown = append(f.shown, "..."...)
	} else {
		f.shown = append(strconv.AppendFloat(f.shown, r.value, 'g', -1, 64), r.unit...)
	}
	f.shown = append(f.shown, r.words...)
	c.takeStep(f.shown, &m)
}

// placeInLine returns where the metric's key is in a document of a line, or else where that starts.
func placeInLine(l *line, start int) int {
	start = xmath.Clamp(start, 0, len(l.text))
	for _, place := range l.places {
		if place > start && isQuote(l.text[place-1]) {
			return place
		}
	}
	return start
}

func (f *jsonFormat) refuse(err error) {
	if f.cursor.err == nil {
		f.cursor.err = err
	}
}

func (f *jsonFormat) broken() {
	f.isBroken = true
	f.stepsAtBreak = f.cursor.steps
	if f.cursor.pending {
		f.stepsAtBreak++
	}
}

// close ends the output. A broken document is no step, but it must not have the last word.
func (f *jsonFormat) close() {
	f.line = &line{}
	f.scanner.close()
	if f.isBroken && f.cursor.steps == f.stepsAtBreak {
		f.refuse(fmt.Errorf("cannot read %s: %s", f.name, brokenJSON))
	}
}

// takeStep makes a step of a mention at once, whatever the line.
func (c *cursor) takeStep(shown []byte, m *mention) {
	c.flush()
	ofLine := c.found
	c.found = findings{}
	c.found.add(m)
	c.format = jsonPlace
	if c.found.hasValue {
		c.takeValue(shown, false)
		c.flush()
	} else {
		c.blank = append(c.blank[:0], shown...)
	}
	c.found = ofLine
}

// withJSON puts JSON before a cursor's other formats, or in their place if the metric has a path.
func (c *cursor) withJSON() *cursor {
	c.json = newJSONFormat(c.metric.Spec, c)
	if c.metric.JSON != "" {
		c.formats = nil
	}
	c.formats = slices.Insert(c.formats, jsonPlace, format(c.json))
	c.series = make([]series, len(c.formats))
	return c
}

// jsonPlace is the first among the formats, as a document must see each line.
const jsonPlace = 0

// whyNotInJSON is the hint of the output that has more to say.
func (t *tracker) whyNotInJSON() string {
	if t.Regex != "" {
		return ""
	}
	query := t.cursors[stdout].json.jsonQuery
	if other := t.cursors[stderr].json.jsonQuery; query.path != nil && query.path.sawNothing() && !query.sawBreak {
		query = other
	}
	return query.whyMissing()
}
