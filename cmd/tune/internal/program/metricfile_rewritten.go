package program

// This file keeps earlier trials' rows out of a result, where a run rewrites its file and may have copied them in.

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

const ownFileRemedy = "have the program write the file in {trial.dir}, or append to it"

// readAside reads a file's metrics without telling the campaign of their steps.
func (f *metricFile) readAside(content io.Reader, hooks metric.Hooks) []metric.Reading {
	reader, _ := metric.NewReader(f.specs, hooks)         // the configuration has compiled their expressions
	_, _ = io.Copy(reader.Output(launch.Stdout), content) // the reading that counts reports such a fault
	return reader.Close()
}

// refuseIfWholeDiffers is for a file that was rewritten with its old contents and more. The run's own rows may be
// all of it, or only those after the old ones, which the readings are of.
func (f *metricFile) refuseIfWholeDiffers(readings []metric.Reading, content io.Reader) {
	for i, whole := range f.readAside(content, metric.Hooks{Unit: f.hooks.Unit}) {
		part := readings[i]
		isMissing := errors.Is(part.Err, metric.ErrMissing)
		if whole.Err != nil || part.Err != nil && !isMissing || isSameResult(whole, part) {
			continue
		}
		ofPart := fmt.Sprintf("%v%s", part.Value, part.Unit)
		if isMissing {
			ofPart = "nothing"
		}
		readings[i].Err = fmt.Errorf("%s has two readings, as the run rewrote %s with its earlier contents and more: "+
			"%v%s from the whole file, and %s from the new lines; %s",
			whole.Name, f.name, whole.Value, whole.Unit, ofPart, ownFileRemedy)
	}
}

// refuseIfInherited is for a file that was read and then rewritten in some other way, so that old rows may stand
// anywhere in it. A result that the old file gave too may be theirs, and a mean would take them in.
func (f *metricFile) refuseIfInherited(readings []metric.Reading, content io.Reader) {
	for i, now := range f.readAside(content, metric.Hooks{}) {
		old := f.oldReadings[i]
		mayMix := f.specs[i].Take == metric.Mean && old.Err == nil
		if readings[i].Err == nil && (mayMix || isSameResult(old, now)) {
			readings[i].Err = fmt.Errorf("%s = %v%s may come from earlier rows, as %s was read and then rewritten, "+
				"and gave %v%s before the run; %s",
				now.Name, now.Value, now.Unit, f.name, old.Value, old.Unit, ownFileRemedy)
		}
	}
}

// copyError is the relative change that a number may suffer from being parsed and printed again, as by pandas.
const copyError = 1e-12

func isSameResult(a, b metric.Reading) bool {
	if a.Err != nil || b.Err != nil {
		return false
	}
	isClose := math.Abs(a.Value-b.Value) <= copyError*min(math.Abs(a.Value), math.Abs(b.Value))
	return isClose || a.Value == b.Value || math.IsNaN(a.Value) && math.IsNaN(b.Value)
}
