// Package metric reads named numbers from a program's output while it streams.
//
// A stream cuts an output into lines. A cursor offers each line to its metric's formats (format.go), and checks that
// what they find is one curve (series.go). A tracker joins a metric's cursors, one for each output, into a Reading.
package metric

import (
	"errors"
	"io"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Spec tells how to read a metric. Only the name is required.
type Spec struct {
	Name  string `json:"name"`
	Regex string `json:"regex,omitempty"`
	Take  Take   `json:"take,omitempty"`
	Unit  string `json:"unit,omitempty"`
	// Line is a regular expression. Only the lines that match it are read.
	Line string `json:"line,omitempty"`
	// JSON is the metric's path in a JSON document.
	JSON string `json:"json,omitempty"`
	// Step names the number beside the metric that is the axis of its learning curve.
	Step string `json:"step,omitempty"`

	// These tell the caller where the metric comes from. A Reader ignores them.
	File    string `json:"file,omitempty"`
	Formula string `json:"formula,omitempty"`
}

// Hooks connect a Reader with a campaign. Each may be nil.
type Hooks struct {
	// Unit returns the unit to keep a metric in, given the first that this run printed. By default it is that one.
	Unit func(metric, printed string) (string, error)
	// Step is told each value of a metric's learning curve. The step is the number that Spec.Step names,
	// or else counts from 1.
	Step func(metric string, step, value float64)
	// Aside is told each value that lacks the number which Spec.Step names.
	Aside func(metric string, value float64)
}

func (h Hooks) withDefaults() Hooks {
	if h.Unit == nil {
		h.Unit = func(_, printed string) (string, error) { return printed, nil }
	}
	if h.Step == nil {
		h.Step = func(string, float64, float64) {}
	}
	if h.Aside == nil {
		h.Aside = func(string, float64) {}
	}
	return h
}

// The outputs of a run.
const (
	stdout = iota
	stderr
	outputs
)

// defaultName is that of the metric which may also be printed as a bare number.
const defaultName = "value"

// A Reader reads the outputs of one run. Each may be written from a goroutine of its own.
type Reader struct {
	mu       sync.Mutex
	decoders [outputs]*transform.Writer // to the streams
	streams  [outputs]stream
	trackers []*tracker
}

// NewReader fails only on a regex that is not valid.
func NewReader(specs []Spec, hooks Hooks) (*Reader, error) {
	r := &Reader{}
	for i := range r.decoders {
		// An output is UTF-8, unless it starts with the byte-order mark of UTF-16, as PowerShell writes it.
		r.decoders[i] = transform.NewWriter(&r.streams[i], unicode.BOMOverride(transform.Nop))
	}
	for _, spec := range specs {
		t, err := newTracker(spec, hooks.withDefaults())
		if err != nil {
			return nil, err
		}
		r.trackers = append(r.trackers, t)
		for output, c := range t.cursors {
			r.streams[output].cursors = append(r.streams[output].cursors, c)
		}
		if spec.Name == defaultName && spec.Regex == "" && spec.JSON == "" {
			r.streams[stdout].bare = &t.bare
			r.streams[stdout].documents = t.cursors[stdout].json.scanner
		}
	}
	return r, nil
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// Output returns the writer for standard output (0) or standard error (1).
func (r *Reader) Output(i int) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.decoders[i].Write(p)
	})
}

// A Reading is what a run printed for a metric.
type Reading struct {
	Name  string
	Value float64 // not finite if the last value was not
	Count int     // of the finite values that it was taken from
	Unit  string
	Line  string // that the value came from
	Err   error
}

// ErrMissing reports that a metric was never printed.
var ErrMissing = errors.New("was not printed")

// Close ends both outputs, and returns a reading for each metric.
func (r *Reader) Close() []Reading {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.streams {
		_ = r.decoders[i].Close() // a stream takes anything
		r.streams[i].close()
	}
	var readings []Reading
	for _, t := range r.trackers {
		readings = append(readings, t.reading())
	}
	return readings
}
