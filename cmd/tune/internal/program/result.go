package program

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// A runError is why a run failed. It may stand for other errors, without their words.
type runError struct {
	reason string
	kind   error
}

func (e runError) Error() string { return e.reason }
func (e runError) Unwrap() error { return e.kind }

// aborting makes an error stop the campaign.
func aborting(err error) error {
	return runError{reason: err.Error(), kind: errors.Join(bayesopt.ErrAbort, err)}
}

func abort(err error) bayesopt.Result { return bayesopt.Result{Err: aborting(err)} }

// scrub takes the program's secrets out of a result's error.
func (r *Runner) scrub(result bayesopt.Result) bayesopt.Result {
	if result.Err != nil {
		result.Err = runError{reason: r.scrubber.Replace(result.Err.Error()), kind: result.Err}
	}
	return result
}

// result puts together how a job ended and what it printed.
func (r *Runner) result(end launch.Ending, readings []metric.Reading, lastOutput []byte) bayesopt.Result {
	result := bayesopt.Result{Metrics: bayesopt.Metrics{}}
	maps.Copy(result.Metrics, end.Usage)
	for _, reading := range readings {
		if reading.Err == nil {
			result.Metrics[reading.Name] = reading.Value
		}
	}

	unread := r.readingError(readings)
	switch {
	case end.Verdict != launch.Succeeded:
		result.Err = endingError(end)
	case unread == nil:
		r.hasSucceeded.Store(true)
		if !r.toldReadings.Swap(true) {
			r.tellReadings(readings)
		}
	case r.hasSucceeded.Load():
		result.Err = unread
	default: // the set-up is more likely to blame than the setting
		result.Err = runError{reason: unread.Error() + namesSeen(unread, lastOutput), kind: bayesopt.ErrAbort}
	}
	return result
}

func endingError(end launch.Ending) error {
	switch end.Verdict {
	case launch.Broken:
		return runError{reason: end.Reason, kind: bayesopt.ErrAbort}
	case launch.Cancelled:
		return runError{reason: end.Reason, kind: bayesopt.ErrInterrupted}
	default:
		return runError{reason: end.Reason}
	}
}

// readingError is the first that fails the run. A metric that the study does not need may be missing.
func (r *Runner) readingError(readings []metric.Reading) error {
	for _, reading := range readings {
		if reading.Err == nil {
			continue
		}
		isNeeded := slices.Contains(r.definition.Required(), reading.Name)
		if isNeeded || !errors.Is(reading.Err, metric.ErrMissing) {
			return reading.Err
		}
	}
	return nil
}

func (r *Runner) tellReadings(readings []metric.Reading) {
	for _, reading := range readings {
		if reading.Err == nil {
			line := r.scrubber.Replace(reading.Line)
			r.notef("%s = %v%s, from the line: %s", reading.Name, reading.Value, reading.Unit, line)
		}
	}
}

// namesSeen is a hint for a metric that is missing from an output.
func namesSeen(cause error, output []byte) string {
	const longestList = 400 // characters, which are a few lines of a terminal
	if !errors.Is(cause, metric.ErrMissing) {
		return ""
	}
	names := metric.Names(metric.Plain(output))
	if len(names) == 0 {
		return "; the output has no name with a number after it (for another layout, give the metric a regex)"
	}
	return "; these names had numbers: " + text.Clip(strings.Join(names, ", "), longestList)
}
