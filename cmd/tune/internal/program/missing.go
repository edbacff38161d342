package program

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// This file explains a metric that is missing.

// stepEnds has the end of each step's output, by the step's name. The log cannot tell them apart.
type stepEnds map[string]*outputEnd

func newStepEnds() stepEnds {
	return stepEnds{
		launch.PrepareStep: {size: lastScreens},
		launch.CommandStep: {size: lastScreens},
		launch.VerifyStep:  {size: lastScreens},
	}
}

// follow returns outputs that also keep the ends.
func (ends stepEnds) follow(outputs launch.Outputs) launch.Outputs {
	return func(step string, stream int) io.Writer {
		if end, isStep := ends[step]; isStep {
			return io.MultiWriter(end, outputs(step, stream))
		}
		return outputs(step, stream)
	}
}

// explain gives a reading's error. To that of a missing metric, it adds what stood in its place.
func (r *Runner) explain(reading metric.Reading, ends stepEnds) error {
	if !errors.Is(reading.Err, metric.ErrMissing) {
		return reading.Err
	}
	if missing, isOfFile := errors.AsType[missingError](reading.Err); isOfFile {
		if missing.seen == nil {
			return reading.Err
		}
		return r.withNamesSeen(reading, "it", missing.seen)
	}
	for _, step := range []string{launch.VerifyStep, launch.PrepareStep} {
		if r.program.isPrinted(reading.Name, ends[step].bytes()) {
			return fmt.Errorf("%w by the command, but by %s, whose output is not read: send that to a file, "+
				"as with sh -c '... > {trial.dir}/out', and give the metric that `file` under `metrics`",
				reading.Err, step)
		}
	}
	return r.withNamesSeen(reading, "the output", ends[launch.CommandStep].bytes())
}

// isPrinted reports whether some output has a value of a metric.
func (p Program) isPrinted(name string, output []byte) bool {
	return slices.ContainsFunc(p.Metrics, func(spec metric.Spec) bool {
		return spec.Name == name && readLog(spec, output, nil).Count > 0
	})
}

func (r *Runner) withNamesSeen(missing metric.Reading, place string, seen []byte) error {
	const longestList = 400 // characters, which are a few lines of a terminal
	names := metric.Names(metric.Plain(seen))
	if len(names) == 0 {
		return fmt.Errorf("%w; %s has no name with a number (for another layout, give the metric a regex)",
			missing.Err, place)
	}
	list := text.Clip(r.scrubber.Replace(strings.Join(names, ", ")), longestList)
	if meant := likelyMeant(missing.Name, names); meant != "" {
		list += "; did you mean " + r.scrubber.Replace(meant) + "?"
	}
	return fmt.Errorf("%w; these names had numbers: %s", missing.Err, list)
}

// likelyMeant is the name that differs by a slip of the hand, or else the only one that has it among its words.
func likelyMeant(name string, names []string) string {
	if slices.Contains(names, name) { // the metric's other keys have passed it over
		return ""
	}
	if nearest := text.Nearest(name, names); nearest != "" {
		return nearest
	}
	longer := xslices.Filter(names, func(other string) bool { return slices.Contains(strings.Fields(other), name) })
	if len(longer) != 1 {
		return ""
	}
	return longer[0]
}
