package metric

import "math"

// A format is one way in which programs print numbers. Each follows one metric through one output.
type format interface {
	// read is given the lines in order, and adds each mention of its metric to found. It reports whether it accounts
	// for the line, which is then kept from the formats after it.
	read(l *line, found *findings) bool
}

// formatsFor lists a metric's formats. Those that account for a whole line come before the one that looks within it.
func formatsFor(spec Spec, bar *barHeader) []format {
	wanted := names{metric: []byte(spec.Name), step: []byte(spec.Step)}
	return []format{
		&goBenchmark{names: wanted},
		&drawnTable{grid: grid{names: wanted}},
		&delimitedTable{grid: grid{names: wanted}},
		&alignedTable{names: wanted, bar: bar},
		newNameValue(wanted),
	}
}

// names are what a format looks for. The step may be empty.
type names struct{ metric, step []byte }

// A line has no line break and no escape codes. A long one comes in pieces that overlap.
type line struct {
	text     []byte
	from, to int    // text[from:to] is new, and the rest gives it context
	isPiece  bool   // the text is not the whole line
	number   int    // counts the lines that are not blank
	headings []byte // that it stands under, as in "read: "

	places  []int // where the metric's name starts in text[from:to], other than as the end of a longer one
	mayHead bool  // at one of those, no number follows

	sameLayout bool // it has its cells where the row before had them, which the format has just read
}

// A mention is a place where a metric stands.
type mention struct {
	quantity
	err   error // its value is not a whole, unambiguous number
	start int   // where it is in the line

	step       float64 // the number that Spec.Step names
	hasStep    bool
	awaitsStep bool // a later line may give it

	unitIsBeside bool // the unit is printed near the number, and earlier versions did not read it

	// series tells whose number this is, where the format says so: a benchmark, or a section of a table.
	// It need only stay valid until the next line.
	series []byte
	isRow  bool // the line's words are cells, and name no numbers
}

func (m *mention) agrees(other *mention) bool {
	bothNaN := math.IsNaN(m.value) && math.IsNaN(other.value)
	sameValue := m.quantity == other.quantity || bothNaN
	return sameValue && (m.err == nil) == (other.err == nil)
}

// findings are what one line says of a metric.
type findings struct {
	last      mention
	hasValue  bool
	twoValues bool   // and they differ
	blank     bool   // the name has no number, as in "loss: mse"
	headings  []byte // of the line, unless its format knows better

	// The line gives the step that an earlier mention awaits.
	step    float64
	hasStep bool

	// The name starts a longer one that has a number, as in "rmse mean=56.98".
	longerName  []byte
	longerValue float64
}

func (f *findings) add(m *mention) {
	if m.err == errNoNumber { //nolint:errorlint // it is never wrapped, and this runs for each line
		f.blank = true
		return
	}
	if f.hasValue && !m.agrees(&f.last) {
		f.twoValues = true
	}
	f.last = *m
	f.hasValue = true
}

func (f *findings) isEmpty() bool { return !f.hasValue && !f.blank && len(f.longerName) == 0 }

func (f *findings) clear() {
	f.hasValue = false
	f.twoValues = false
	f.blank = false
	f.longerName = f.longerName[:0]
}
