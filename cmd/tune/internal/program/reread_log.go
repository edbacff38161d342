package program

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// A format1Log is a trial's log of format 1. It mixes both outputs of all the steps and all the repeats, whereas
// a metric was read from one output of the command. But the trial's curve tells how many lines gave a value there.
// If the log has just so many such lines, none came from elsewhere.
type format1Log struct {
	text   []byte
	hasGap bool // the middle of a run was left out
}

// newFormat1Log drops the broken lines on both sides of each gap.
func newFormat1Log(log []byte) format1Log {
	before, after, hasGap := bytes.Cut(log, []byte(gapStart))
	if !hasGap {
		return format1Log{text: log}
	}
	before = before[:bytes.LastIndexByte(before, '\n')+1]
	_, after, _ = bytes.Cut(after, []byte("\n"))
	_, after, _ = bytes.Cut(after, []byte("\n"))
	return format1Log{text: append(before, newFormat1Log(after).text...), hasGap: true}
}

// check reports whether the log can stand for the output that gave a trial a metric. It also returns the first
// run's part, with what the second printed before its first value.
func (l format1Log) check(spec metric.Spec, t bayesopt.Trial) (firstRun []byte, stands bool) {
	steps := format1Steps(spec, l.text)
	curve := t.Curves[spec.Name]
	perRun := max(curve.Length(), 1) // a single value left no curve
	runs := max(len(t.Repeats), 1)
	switch {
	case len(steps) == perRun*runs && runs > 1:
		return l.text[:steps[perRun].offset], true
	case len(steps) == perRun*runs:
		return l.text, true
	case l.hasGap && len(steps) > 0 && spec.Take == "": // the lines cannot be counted, and only the last one matters
		lastRun := t.Metrics
		if len(t.Repeats) > 0 {
			lastRun = t.Repeats[runs-1]
		}
		return l.text, steps[len(steps)-1].value == lastRun[spec.Name]
	default:
		return nil, false
	}
}

// A format1Step is a line in which format 1 found a metric.
type format1Step struct {
	offset int
	value  float64 // without regard to any unit
}

// These match what format 1 took for a value, and what it allowed around a name.
const (
	format1Number = `(?:[-+−]?\.?\d[\d,.]*(?:[eE][-+]?\d+)?|[-+]?(?i:nan|inf|infinity|none|null|nil|n/a)\b)`
	format1Before = `(?:^|\.\.|[^\pL\pN_./-])`
	format1After  = `["']?(?:[ \t]*[:=][>=]?[ \t]*["']?|[ \t]+)(?:(?:tensor|array|np\.\w+)\()?`
)

var startsWithFormat1Number = regexp.MustCompile(`^\s*(` + format1Number + `)`)

func format1Steps(spec metric.Spec, log []byte) []format1Step {
	pattern, required := spec.Regex, ""
	if pattern == "" {
		pattern = format1Before + regexp.QuoteMeta(spec.Name) + format1After + "(" + format1Number + ")"
		required = spec.Name
	}
	finder, err := regexp.Compile(pattern)
	if err != nil {
		return nil
	}
	var steps []format1Step
	offset := 0
	for line := range bytes.Lines(log) {
		if bytes.Contains(line, []byte(required)) {
			if value, found := format1Value(finder, line); found {
				steps = append(steps, format1Step{offset: offset, value: value})
			}
		}
		offset += len(line)
	}
	return steps
}

// format1Value is the last in a line, which a progress bar may have drawn many times.
func format1Value(finder *regexp.Regexp, line []byte) (value float64, found bool) {
	for _, drawing := range slices.Backward(bytes.Split(bytes.TrimRight(line, "\r\n"), []byte("\r"))) {
		groups := finder.FindSubmatch(metric.Plain(drawing))
		if groups == nil {
			continue
		}
		number := startsWithFormat1Number.Find(groups[min(1, len(groups)-1)])
		digits := strings.ReplaceAll(strings.TrimRight(strings.TrimSpace(string(number)), "."), ",", "")
		value, _ = strconv.ParseFloat(digits, 64) // what is no number was a step all the same
		return value, true
	}
	return 0, false
}
