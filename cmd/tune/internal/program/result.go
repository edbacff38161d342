package program

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// A runError is why a run failed. It may stand for other errors, without their words.
type runError struct {
	reason string
	kind   error
}

func (e runError) Error() string { return e.reason }
func (e runError) Unwrap() error { return e.kind }

// A missingError reports that a metric's file does not have it.
type missingError struct {
	reason string
	seen   []byte // a sample of the file, if there was anything to read
}

func (e missingError) Error() string { return e.reason }
func (e missingError) Unwrap() error { return metric.ErrMissing }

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
func (r *Runner) result(end launch.Ending, readings []metric.Reading, ends stepEnds) bayesopt.Result {
	result := bayesopt.Result{Metrics: bayesopt.Metrics{}}
	maps.Copy(result.Metrics, end.Usage)
	for _, reading := range readings {
		if reading.Err == nil {
			result.Metrics[reading.Name] = reading.Value
		}
	}

	unread := r.readingError(readings, ends)
	switch {
	case end.Verdict != launch.Succeeded:
		result.Err = endingError(end)
	case unread == nil:
		r.hasSucceeded.Store(true)
		if !r.toldReadings.Swap(true) {
			r.tellReadings(readings)
		}
		r.tellOfUnreadCost(readings, ends)
	case r.hasSucceeded.Load():
		result.Err = unread
	default: // the set-up is more likely to blame than the setting
		result.Err = runError{reason: unread.Error(), kind: bayesopt.ErrAbort}
	}
	return result
}

func endingError(end launch.Ending) error {
	switch end.Verdict {
	case launch.Broken:
		return runError{reason: end.Reason, kind: bayesopt.ErrAbort}
	case launch.Cancelled:
		return runError{reason: end.Reason, kind: bayesopt.ErrInterrupted}
	case launch.CutOff:
		return runError{reason: end.Reason, kind: bayesopt.ErrStopped}
	default:
		return runError{reason: end.Reason}
	}
}

// readingError is the first that fails the run. A metric that the study does not need may be missing.
func (r *Runner) readingError(readings []metric.Reading, ends stepEnds) error {
	for _, reading := range readings {
		if reading.Err == nil || r.isOnlyForCost(reading.Name) {
			continue
		}
		isNeeded := slices.Contains(r.definition.Required(), reading.Name)
		if isNeeded || !errors.Is(reading.Err, metric.ErrMissing) {
			return r.explain(reading, ends)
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

// outputInReason matches where a reason that a metric cannot be read goes on with words of the output.
var outputInReason = regexp.MustCompile(`"|(these names had numbers|has two readings)`)

// WithoutOutput cuts the reason why a run failed where it starts to cite the program's output.
func WithoutOutput(reason string) string {
	match := outputInReason.FindStringSubmatchIndex(reason)
	if match == nil {
		return reason
	}
	end := max(match[0], match[3]) // it keeps tune's own words
	return strings.TrimSpace(reason[:end]) + " … (tune trials has the rest, which may quote the output)"
}
