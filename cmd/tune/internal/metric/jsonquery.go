package metric

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tune/tune/internal/xmath"
)

// A jsonReading is a metric's value in one document, or in one record of it.
type jsonReading struct {
	quantity
	err     error
	path    []byte
	words   []byte // of the objects around it
	step    float64
	hasStep bool

	place, stepPlace span // in their lines
	isOnly           bool // no other place in the document has the metric
}

func (r *jsonReading) agrees(other *jsonReading) bool {
	sameValue := r.value == other.value && r.unit == other.unit || math.IsNaN(r.value) && math.IsNaN(other.value)
	return sameValue && (r.err == nil) == (other.err == nil)
}

// A jsonHit is a reading whose document is still open.
type jsonHit struct {
	jsonReading
	scope   int // how many of the containers around it are still open
	pins    []pin
	isMuted bool // it counts only if a word of its object is wanted
}

// A jsonStep is the number that Spec.Step names, in an object that is still open.
type jsonStep struct {
	scope int
	value float64
	place span
}

// A jsonOutput takes what a query has found.
type jsonOutput interface {
	// take takes the reading of a document, or of a record in one that is still open.
	take(r *jsonReading, isRecord bool)
	// broken tells of a broken document that has the metric.
	broken()
	// refuse fails the metric.
	refuse(err error)
}

// A jsonQuery looks for one metric in the documents of an output, at a path or by its name as a key.
//
// Each document is one step. So is each record of an array, but only if it has the number that Spec.Step names:
// nothing else tells a learning curve from a list of different things.
type jsonQuery struct {
	name, stepName string
	path           *jsonPath // nil if the name is the key
	quotedName     []byte
	output         jsonOutput
	muted          bool // the line is not one of the metric's
	isFiltered     bool // by Spec.Line

	hits    []jsonHit
	steps   []jsonStep
	words   jsonWords
	pins    []pin  // spare room
	blank   []byte // the path where the open document has the metric with no number
	records int    // of the open document that were read

	last      jsonReading // its path is empty before the first
	lastShape []byte
	shape     []byte // spare room
	sawBreak  bool
}

func newJSONQuery(spec Spec) *jsonQuery {
	q := &jsonQuery{name: spec.Name, stepName: spec.Step, quotedName: []byte(`"` + spec.Name + `"`)}
	q.isFiltered = spec.Line != ""
	if spec.JSON != "" {
		q.path = &jsonPath{text: spec.JSON}
	}
	return q
}

// mostPaths is as many as a message lists.
const mostPaths = 8

const brokenJSON = "a JSON document is cut off, too deep, or mixed with other output"

func (q *jsonQuery) scalar(s *jsonScanner, text []byte) {
	depth := len(s.frames)
	frame := &s.frames[depth-1]
	key := s.keys[frame.keyStart:]
	if q.stepName != "" && string(key) == q.stepName {
		q.noteStep(s, text)
	}
	if isString := s.quote != 0; isString && !frame.isArray {
		q.words.add(text, depth, q.isFiltered && !q.muted && s.multiline)
	}
	switch {
	case q.muted && !s.multiline:
	case q.path != nil:
		q.followPath(s, text)
	case string(key) == q.name:
		q.addHit(s, text, nil)
	}
}

func (q *jsonQuery) noteStep(s *jsonScanner, text []byte) {
	scope := len(s.frames)
	step, err := readScalar(text)
	if err != nil || !xmath.IsFinite(step.value) {
		return
	}
	if last := len(q.steps) - 1; last >= 0 && q.steps[last].scope == scope {
		q.steps = q.steps[:last]
	}
	q.steps = append(q.steps, jsonStep{scope: scope, value: step.value, place: s.placeOf(text)})
}

func (q *jsonQuery) followPath(s *jsonScanner, text []byte) {
	depth, rest, pins := q.path.follow(s, q.pins[:0])
	q.pins = pins
	if depth == len(s.frames) && rest == "" {
		q.dropPassed(s)
		q.addHit(s, text, pins)
	}
	if len(q.last.path) == 0 {
		q.path.noteMiss(s, depth, rest)
	}
}

// dropPassed drops the hits in arrays that have grown too long for their negative indices.
func (q *jsonQuery) dropPassed(s *jsonScanner) {
	q.hits = slices.DeleteFunc(q.hits, func(h jsonHit) bool {
		return slices.ContainsFunc(h.pins, func(p pin) bool { return s.frames[p.depth].count > p.length })
	})
}

// readScalar reads a value that is one quantity and nothing else, in quotes or not.
func readScalar(text []byte) (quantity, error) {
	if len(text) > longestToken {
		return quantity{}, errNoNumber
	}
	start := 0
	if isLetter(at(text, 0)) {
		start = skipWrappers(text, 0)
	}
	q, n, err := readQuantity(text[start:])
	end := start + n
	isWhole := end == len(text) || start > 0 && (text[end] == ')' || text[end] == ',')
	if err == nil && !isWhole {
		return q, errNotWhole
	}
	return q, err
}

func (q *jsonQuery) addHit(s *jsonScanner, text []byte, pins []pin) {
	value, err := readScalar(text)
	if errors.Is(err, errNoNumber) { // a setting, such as "loss": "mse"
		if !q.muted {
			q.blank = s.appendPath(q.blank[:0], 0, len(s.frames))
		}
		return
	}
	n := len(q.hits)
	if n >= mostPaths && len(pins) == 0 {
		// The last place is for one that differs from the first.
		n--
		if !q.hits[n].agrees(&q.hits[0].jsonReading) {
			return
		}
	}
	q.hits = slices.Grow(q.hits[:n], 1)[:n+1] // this reuses the room that an earlier hit had for its path
	h := &q.hits[n]
	h.quantity = value
	h.err = err
	h.path = s.appendPath(h.path[:0], 0, len(s.frames))
	h.place = s.placeOf(text)
	h.hasStep = false
	h.isMuted = q.muted
	h.words = h.words[:0]
	h.scope = len(s.frames)
	h.pins = append(h.pins[:0], pins...)
}

// leave gives the hits in a container its step, and settles their negative indices into it.
func (q *jsonQuery) leave(s *jsonScanner) {
	scope := len(s.frames)
	var step *jsonStep
	if last := len(q.steps) - 1; last >= 0 && q.steps[last].scope == scope {
		step = &q.steps[last]
		q.steps = q.steps[:last]
	}
	if q.isFiltered {
		q.dropMuted(scope)
	}
	words := q.words.drop(scope)
	first := len(q.hits)
	for first > 0 && q.hits[first-1].scope == scope {
		first--
		h := &q.hits[first]
		h.scope--
		h.words = append(h.words, words...)
		if step != nil && !h.hasStep {
			h.step = step.value
			h.stepPlace = step.place
			h.hasStep = true
		}
		if last := len(h.pins) - 1; last >= 0 && h.pins[last].depth == scope-1 {
			if h.pins[last].length == s.innermost().count {
				h.pins = h.pins[:last]
			} else {
				q.hits = slices.Delete(q.hits, first, first+1)
			}
		}
	}
	isRecord := step != nil && scope > 1 && s.frames[scope-2].isArray
	if isRecord && q.path == nil && first == 0 && len(q.hits) > 0 {
		q.readRecord(s)
	}
}

// dropMuted drops the hits of a container that Spec.Line has picked neither by their line nor by a word.
func (q *jsonQuery) dropMuted(scope int) {
	isWanted := q.words.areWanted()
	for i := len(q.hits) - 1; i >= 0 && q.hits[i].scope == scope; i-- {
		q.hits[i].isMuted = q.hits[i].isMuted && !isWanted
		if q.hits[i].isMuted {
			q.hits = slices.Delete(q.hits, i, i+1)
		}
	}
}

// readRecord reads the hits in the member of an array that is about to close.
func (q *jsonQuery) readRecord(s *jsonScanner) {
	// The records of one curve have paths that differ in that array's index alone.
	array := len(s.frames) - 2
	q.shape = s.appendPath(q.shape[:0], 0, array+1)
	inRecord := q.hits[0].path[len(q.shape):]
	q.shape = append(bytes.TrimRight(q.shape, "0123456789"), inRecord...)
	q.readHits(q.shape, true)
	q.records++
}

// readHits reads the hits as one step. The shape is what its path must share with that of the step before.
func (q *jsonQuery) readHits(shape []byte, isRecord bool) {
	hits := q.hits
	q.hits = q.hits[:0]
	first := &hits[0].jsonReading
	for i := range hits[1:] {
		if !hits[i+1].agrees(first) {
			q.refuse(hits)
			return
		}
	}
	hasMoved := q.path == nil && len(q.last.path) > 0 && !bytes.Equal(shape, q.lastShape)
	if hasMoved && !first.agrees(&q.last) {
		q.refuse([]jsonHit{{jsonReading: q.last}, hits[0]})
		return
	}
	first.isOnly = len(hits) == 1 && q.records == 0
	q.lastShape = append(q.lastShape[:0], shape...)
	// The two swap the room for their paths.
	*first, q.last = q.last, *first
	q.output.take(&q.last, isRecord)
}

func (q *jsonQuery) refuse(hits []jsonHit) {
	var places []string
	for _, h := range hits {
		places = append(places, fmt.Sprintf("%.*s is %v%s", excerptLength, h.path, h.value, h.unit))
	}
	remedy := fmt.Sprintf("give it the one you mean, as in `%s`", asSetting(hits[0].path))
	switch {
	case bytes.Equal(hits[0].path, hits[1].path):
		remedy = "make the program print it once"
	case differInIndices(hits[0].path, hits[1].path):
		remedy += ", or name with `step` the number in each record that makes them a learning curve"
	}
	const several = "%s has several values in the JSON (%s): %s"
	q.output.refuse(fmt.Errorf(several, q.name, strings.Join(places, ", "), remedy))
}

func differInIndices(a, b []byte) bool {
	dropDigit := func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}
	return bytes.Equal(bytes.Map(dropDigit, a), bytes.Map(dropDigit, b))
}

// finish reads a document that has ended. It reports whether the document had the metric, and is no text to search.
func (q *jsonQuery) finish(s *jsonScanner, how jsonEnding) (found bool) {
	found = len(q.hits) > 0 || q.records > 0
	q.sawBreak = q.sawBreak || how == jsonBroken
	switch {
	case !found && len(q.blank) > 0 && how == jsonComplete && (s.multiline || q.path != nil):
		q.output.take(&jsonReading{err: errNoNumber, path: q.blank}, false)
	case !found:
	case how == jsonMistaken && q.path == nil && q.records == 0 && (s.firstQuote != '"' || q.isAtTop()):
		found = false
	case how != jsonComplete || slices.ContainsFunc(q.hits, func(h jsonHit) bool { return len(h.pins) > 0 }):
		q.output.broken()
	case len(q.hits) > 0:
		q.readHits(q.hits[0].path, false)
	}
	q.forget()
	return found
}

// isAtTop reports whether the first hit is not nested. If it is, the rest of its document may hold another.
func (q *jsonQuery) isAtTop() bool { return string(q.hits[0].path) == q.name }

// forget drops what was found in the open document.
func (q *jsonQuery) forget() {
	q.hits = q.hits[:0]
	q.steps = q.steps[:0]
	q.words.drop(0)
	q.blank = q.blank[:0]
	q.records = 0
}

func (q *jsonQuery) debris(text []byte) {
	if q.path == nil && !q.muted && bytes.Contains(text, q.quotedName) {
		q.output.broken()
	}
}

// whyMissing is what to add to the message for a metric that had no reading, if anything.
func (q *jsonQuery) whyMissing() (hint string) {
	if q.path != nil {
		hint = fmt.Sprintf(" at %s: %s", q.path.text, q.path.whatIsThere())
	}
	if q.sawBreak {
		hint += ", and " + brokenJSON
	}
	return hint
}
