package metric

import (
	"fmt"
	"regexp"
	"regexp/syntax"
)

// A tracker follows one metric through all the outputs of a run.
type tracker struct {
	Spec
	hooks    Hooks
	find     finder
	required []byte // by every line that has a match

	// Standard output takes precedence over standard error, and both over a bare number.
	cursors [outputs]*cursor
	bare    bareLine

	keptUnit    string
	unitIsKnown bool
	reported    int // steps of the learning curve
}

// A bareLine is the last line that was just a number. Its text is nil if there was none.
type bareLine struct {
	match
	text []byte
}

func newTracker(spec Spec, hooks Hooks) (*tracker, error) {
	t := &tracker{Spec: spec, hooks: hooks, keptUnit: spec.Unit, unitIsKnown: spec.Unit != ""}
	for output := range t.cursors {
		t.cursors[output] = newCursor(t)
	}
	if spec.Regex == "" {
		t.required = []byte(spec.Name)
		t.find = byName(t.required)
		return t, nil
	}
	re, err := regexp.Compile(spec.Regex)
	if err != nil {
		return nil, err
	}
	tree, _ := syntax.Parse(spec.Regex, syntax.Perl) // Compile has just done the same
	t.required = requiredText(tree)
	t.find = byRegex(re)
	return t, nil
}

// reading is for the end of the run.
func (t *tracker) reading() Reading {
	for _, c := range t.cursors {
		if c.steps > 0 || c.err != nil {
			return c.reading()
		}
	}
	if t.bare.text == nil {
		return Reading{Name: t.Name, Err: fmt.Errorf("%s %w", t.Name, ErrMissing)}
	}
	c := &cursor{metric: t, last: t.bare.match, line: t.bare.text}
	c.step()
	return c.reading()
}

// convert gives a quantity in the unit that the metric is kept in. The first one settles that unit.
func (t *tracker) convert(q quantity) (float64, error) {
	if t.Unit != "" {
		return q.inDeclared(t.Unit)
	}
	if !t.unitIsKnown {
		var err error
		t.keptUnit, err = t.hooks.Unit(t.Name, q.unit)
		if err != nil {
			return 0, err
		}
		t.unitIsKnown = true
	}
	return q.in(t.keptUnit)
}

// report passes on a cursor's latest step. A program may print each step on both outputs, so
// a step is passed on only once, and no other output counts after standard output has had one.
func (t *tracker) report(c *cursor, value float64) {
	preferred := t.cursors[stdout]
	counts := c == preferred || preferred.steps == 0
	if counts && c.steps > t.reported {
		t.reported++
		t.hooks.Step(t.Name, float64(t.reported), value)
	}
}
