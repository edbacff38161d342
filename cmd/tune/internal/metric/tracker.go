package metric

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A tracker follows one metric through all the outputs of a run.
type tracker struct {
	Spec
	hooks         Hooks
	name          []byte // to look for, which a regex makes needless
	nameHasDigits bool
	wants         func([]byte) bool // whether Spec.Line matches a line
	headed        []byte            // room for a line with its headings

	// Standard output takes precedence over standard error, and both over a bare number.
	cursors [outputs]*cursor
	bare    sample // the last line that was just a number. Its text is nil if there was none.

	keptUnit    string
	unitIsKnown bool
	besideUnit  string // the first of this run, where the study keeps the number without it
	reported    int    // steps of the learning curve
	sawStep     bool   // the number that Spec.Step names
}

func newTracker(spec Spec, hooks Hooks) (*tracker, error) {
	wants, err := lineFilter(spec.Line)
	if err != nil {
		return nil, err
	}
	t := &tracker{Spec: spec, hooks: hooks, wants: wants, keptUnit: spec.Unit, unitIsKnown: spec.Unit != ""}
	if spec.Regex == "" {
		t.name = []byte(spec.Name)
		t.nameHasDigits = slices.ContainsFunc(t.name, isDigit)
		bar := &barHeader{}
		for output := range t.cursors {
			t.cursors[output] = newCursor(t, formatsFor(spec, bar)).withJSON()
		}
		return t, nil
	}
	regex, err := newRegexFormat(spec)
	if err != nil {
		return nil, err
	}
	for output := range t.cursors {
		t.cursors[output] = newCursor(t, []format{regex})
	}
	return t, nil
}

func lineFilter(expression string) (func([]byte) bool, error) {
	if expression == "" {
		return func([]byte) bool { return true }, nil
	}
	if regexp.QuoteMeta(expression) == expression { // a plain word is found several times as fast
		word := []byte(expression)
		return func(line []byte) bool { return bytes.Contains(line, word) }, nil
	}
	re, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	return re.Match, nil
}

// wantsUnder reports whether Spec.Line matches a line with its headings before it. Only one with a colon may.
func (t *tracker) wantsUnder(headings, text []byte) bool {
	if len(headings) == 0 || !strings.Contains(t.Line, ":") {
		return false
	}
	t.headed = append(append(t.headed[:0], headings...), text...)
	return t.wants(t.headed)
}

// reading is for the end of the run.
func (t *tracker) reading() Reading {
	for _, c := range t.cursors {
		if c.steps > 0 || c.err != nil {
			if t.Step != "" && !t.sawStep {
				c.fail(c.last, fmt.Errorf("its `step`, %s, is never beside it", t.Step))
			}
			return c.reading()
		}
	}
	if t.bare.text != nil && t.wants(t.bare.text) {
		c := &cursor{metric: t, last: &t.bare}
		c.step()
		return c.reading()
	}
	if hint := t.whyNotInJSON(); hint != "" {
		return Reading{Name: t.Name, Err: fmt.Errorf("%s %w%s", t.Name, ErrMissing, hint)}
	}
	if t.Line != "" {
		return Reading{Name: t.Name, Err: fmt.Errorf("%s %w in a line that matches %s", t.Name, ErrMissing, t.Line)}
	}
	return Reading{Name: t.Name, Err: fmt.Errorf("%s %w", t.Name, ErrMissing)}
}

// convert gives a mention in the unit that the metric is kept in. The first one settles that unit.
func (t *tracker) convert(m *mention) (float64, error) {
	if t.Unit != "" {
		return m.inDeclared(t.Unit)
	}
	if !t.unitIsKnown {
		var err error
		t.keptUnit, err = t.hooks.Unit(t.Name, m.unit)
		if err != nil {
			return 0, err
		}
		t.unitIsKnown = true
	}
	if t.keptUnit != "" || !m.unitIsBeside {
		return m.in(t.keptUnit)
	}
	// An older study has these numbers as they were printed, which holds only while their unit stays the same.
	t.besideUnit = cmp.Or(t.besideUnit, m.unit)
	if m.unit != t.besideUnit {
		return m.in("")
	}
	return m.value, nil
}

// report passes on a cursor's latest step. A program may print each step on both outputs, so
// a step is passed on only once, and no other output counts after standard output has had one.
func (t *tracker) report(c *cursor, value float64) {
	t.sawStep = t.sawStep || c.last.hasStep
	preferred := t.cursors[stdout]
	counts := c == preferred || preferred.steps == 0
	if !counts || c.steps <= t.reported {
		return
	}
	t.reported++
	switch {
	case c.err != nil: // a trial must not be stopped for a curve that is refused
	case t.Step == "":
		t.hooks.Step(t.Name, float64(t.reported), value)
	case c.last.hasStep:
		t.hooks.Step(t.Name, c.last.step, value)
	default:
		t.hooks.Aside(t.Name, value)
	}
}
