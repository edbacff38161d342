package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/internal/xslices"
)

// followPause is the time between two looks at a file: short against an epoch, and no load on a file server.
const followPause = 50 * time.Millisecond

// metricPaths lists the files that metrics are read from, with their placeholders.
func (p Program) metricPaths() []string {
	var paths []string
	for _, spec := range p.Metrics {
		if spec.File != "" {
			paths = append(paths, spec.File)
		}
	}
	return xslices.Union(paths)
}

// metricsIn lists the metrics of one of those files or, given no path, those of the output.
func (p Program) metricsIn(path string) []metric.Spec {
	return xslices.Filter(p.Metrics, func(spec metric.Spec) bool { return spec.File == path })
}

// A metricFile is a file that some metrics of one run are read from. While the run goes on, it is followed for their
// curves. Their values come from reading it again at the end, as the program may have revised it.
type metricFile struct {
	name     string // for messages
	specs    []metric.Spec
	hooks    metric.Hooks
	baseline *filewatch.Baseline // nil if the path holds an inactive parameter
	// isInCheckpoint tells that what it held before the run is the same trial's, and no other's.
	isInCheckpoint bool

	oldReadings []metric.Reading   // of the file as it was before the run, if it had anything
	reported    map[string]float64 // the highest step so far, by metric
}

// metricFiles are all those of a run.
type metricFiles []*metricFile

// openMetricFiles must come before the run, and after its claim.
func (p Program) openMetricFiles(e expander, hooks metric.Hooks) (metricFiles, error) {
	var files metricFiles
	for _, spelling := range p.metricPaths() {
		f := &metricFile{name: spelling, specs: p.metricsIn(spelling), hooks: hooks, reported: map[string]float64{}}
		files = append(files, f)
		path, active := e.text(spelling)
		if !active {
			continue
		}
		f.isInCheckpoint = isWithin(e.values[trialCheckpoint], p.path(path))
		shown, _ := e.withVariables(unfilled).text(spelling)
		f.name = p.shortName(p.path(shown))
		var err error
		f.baseline, err = filewatch.TakeBaseline(p.path(path), p.Slurm != nil, func(old io.Reader) {
			f.oldReadings = f.readAside(old, metric.Hooks{})
		})
		if err != nil {
			files.close()
			return nil, f.problem(f.specs[0], err)
		}
	}
	return files, nil
}

func (files metricFiles) close() {
	for _, f := range files {
		if f.baseline != nil {
			f.baseline.Close()
		}
	}
}

// follow reports the steps that the files gain, until stop is called.
func (files metricFiles) follow(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var following sync.WaitGroup
	for _, f := range files {
		if f.baseline != nil {
			following.Go(func() { f.follow(ctx) })
		}
	}
	return func() {
		cancel()
		following.Wait()
	}
}

func (f *metricFile) follow(ctx context.Context) {
	tail := filewatch.Tail{Begin: func(w *filewatch.Written) io.Writer {
		return f.newReader(oldHeader(w.Old, f.specs)).Output(launch.Stdout)
	}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(followPause):
		}
		if f.baseline.IsTooEarlyToOpen() {
			continue
		}
		written, err := f.baseline.Open()
		if err != nil { // only how the run leaves the file can be a fault
			continue
		}
		mayBeOthers := written.Kinship == filewatch.Derived || written.Kinship == filewatch.Alike
		if !mayBeOthers || f.isInCheckpoint {
			tail.CatchUp(ctx, written)
		}
		written.Close()
	}
}

// newReader returns a reader that has been given a header. It passes over the steps that earlier ones have reported.
func (f *metricFile) newReader(header []byte) *metric.Reader {
	earlier := maps.Clone(f.reported)
	hooks := f.hooks
	hooks.Aside = nil // it could not tell which it has had before
	hooks.Step = func(name string, step, value float64) {
		if highest, exists := earlier[name]; exists && step <= highest {
			return
		}
		f.reported[name] = max(f.reported[name], step)
		f.hooks.Step(name, step, value)
	}
	reader, _ := metric.NewReader(f.specs, hooks) // the configuration has compiled their expressions
	_, _ = reader.Output(launch.Stdout).Write(header)
	return reader
}

// read gives the files' metrics after the run. One that was cut short may have left half a line.
func (files metricFiles) read(wasCutShort bool) (readings []metric.Reading) {
	for _, f := range files {
		readings = append(readings, f.read(wasCutShort)...)
	}
	return readings
}

var errInactivePath = errors.New("has a parameter in its path that is inactive")

func (f *metricFile) read(wasCutShort bool) []metric.Reading {
	if f.baseline == nil {
		return f.unread(errInactivePath)
	}
	written, err := f.baseline.Open()
	if errors.Is(err, filewatch.ErrAbsent) && strings.ContainsAny(f.specs[0].File, "*?[") {
		err = fmt.Errorf("%w (patterns are not expanded: give the path of one file)", err)
	}
	if err != nil {
		return f.unread(err)
	}
	defer written.Close()
	content := written.New
	if wasCutShort {
		content = written.WholeLines()
	}
	kinship := written.Kinship
	if f.isInCheckpoint {
		kinship = filewatch.Plain
	}
	if kinship == filewatch.Derived {
		f.hooks.Step = func(string, float64, float64) {} // the curve may have other trials' rows
	}
	header := oldHeader(written.Old, f.specs)
	reader := f.newReader(header)
	if _, err := io.Copy(reader.Output(launch.Stdout), content); err != nil {
		return f.unread(fmt.Errorf("cannot be read: %w", err))
	}

	readings := reader.Close()
	for i, reading := range readings {
		if reading.Err != nil {
			readings[i].Err = f.explain(reading, slices.Concat(header, written.Ends()))
		}
	}
	switch kinship {
	case filewatch.Continued:
		f.refuseIfWholeDiffers(readings, written.Whole(content))
	case filewatch.Derived:
		f.refuseIfInherited(readings, written.Whole(content))
	case filewatch.Plain, filewatch.Alike:
	}
	return readings
}

// explain gives a reading's error in terms of the file, of which it gets a sample.
func (f *metricFile) explain(reading metric.Reading, sample []byte) error {
	switch {
	case !errors.Is(reading.Err, metric.ErrMissing):
		return fmt.Errorf("in %s: %w", f.name, reading.Err)
	case len(sample) == 0:
		return missingError{reason: fmt.Sprintf("%s is not in %s, which is empty", reading.Name, f.name)}
	default:
		return missingError{reason: fmt.Sprintf("%s is not in %s", reading.Name, f.name), seen: sample}
	}
}

// unread gives each metric a reading that is missing for a fault of the whole file.
func (f *metricFile) unread(cause error) []metric.Reading {
	var readings []metric.Reading
	for _, spec := range f.specs {
		readings = append(readings, metric.Reading{Name: spec.Name, Err: f.problem(spec, cause)})
	}
	return readings
}

func (f *metricFile) problem(spec metric.Spec, cause error) error {
	return missingError{reason: fmt.Sprintf("%s is read from %s, which %v", spec.Name, f.name, cause)}
}
