package program

// This file makes one run of the parts that a program has made from its {trial.checkpoint}.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/internal/xmath"
)

// A part is a run's way from its start, or from an interruption, to its end or to the next one.
type part struct {
	*Checkpoint
	specs map[string]metric.Spec
}

// beginPart gives a run its checkpoint.
func (r *Runner) beginPart(run placedRun, e expander) (*part, error) {
	p := &part{specs: map[string]metric.Spec{}}
	for _, spec := range r.program.Metrics {
		p.specs[spec.Name] = spec
	}
	var identity runIdentity // a confirmation has none
	if run.number != NoTrial {
		identity = runIdentityOf(r.study, r.Database, run.Run)
	}
	from, reported := identity.find(run.dir)
	unplaced := slices.IndexFunc(reported.steps, func(step row) bool {
		return step.kind == countedRow && p.specs[step.metric].Take == metric.Mean
	})
	switch {
	case from == "" || isEmptyFolder(filepath.Join(from, checkpointName)): // the program starts over
		from, reported = "", record{}
	case unplaced >= 0:
		r.notef("Trial %d starts over: the mean of %s might count a step twice. To resume, give that metric a `step`.",
			run.Trial, reported.steps[unplaced].metric)
		from, reported = "", record{}
	default:
		reported.steps = append(reported.steps, r.unseenSteps(run, e, from, reported.steps)...)
	}
	var err error
	p.Checkpoint, err = identity.open(run.dir, from, reported)
	return p, err
}

func isEmptyFolder(path string) bool {
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

// unseenSteps are those that an interrupted run wrote to the files in its folder after the last look at them.
func (r *Runner) unseenSteps(run placedRun, e expander, from string, seen []row) (unseen []row) {
	reached := map[string]float64{}
	for _, step := range seen {
		if step.kind == placedRow {
			reached[step.metric] = step.position
		}
	}
	hooks := metric.Hooks{
		Unit: func(name, printed string) (string, error) {
			return AgreeUnit(context.Background(), r.study, run.number, name, printed)
		},
		Step: func(name string, position, value float64) {
			if last, hasAny := reached[name]; !hasAny || position > last {
				unseen = append(unseen, row{kind: placedRow, metric: name, position: position, value: value})
			}
		},
	}
	for _, spelling := range r.program.metricPaths() {
		path, active := e.text(spelling)
		relative, isOwn := within(run.dir, r.program.path(path))
		if active && isOwn {
			specs := slices.DeleteFunc(r.program.metricsIn(spelling), func(s metric.Spec) bool { return s.Step == "" })
			readSteps(filepath.Join(from, relative), specs, hooks)
		}
	}
	slices.SortStableFunc(unseen, func(a, b row) int { return cmp.Compare(a.position, b.position) })
	return unseen
}

// readSteps gives the hooks the steps in a file's whole lines, if there is such a file.
func readSteps(path string, specs []metric.Spec, hooks metric.Hooks) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	reader, _ := metric.NewReader(specs, hooks) // the configuration has compiled their expressions
	_, _ = io.Copy(reader.Output(launch.Stdout), file)
}

// prepare has a job tell what it uses, and takes what the earlier parts have used off its limit.
func (p *part) prepare(job launch.Job) launch.Job {
	job.Ticks = true
	job.Limit.Time -= time.Duration(p.earlier.usage[job.Limit.Metric] * float64(time.Second))
	return job
}

// follow gives the study the earlier steps, and returns hooks that also keep the new ones.
func (p *part) follow(ctx context.Context, hooks metric.Hooks) metric.Hooks {
	for _, step := range p.Earlier() {
		_ = bayesopt.ReportEarlier(ctx, step.Position, step.Metric, step.Value) // it was taken before
	}
	hadSteps := byMetric(p.earlier.steps)
	report := hooks.Step
	hooks.Step = func(name string, position, value float64) {
		step := row{kind: placedRow, metric: name, position: position, value: value}
		if p.specs[name].Step == "" {
			step = row{kind: countedRow, metric: name, value: value}
		}
		p.write(step)
		if step.kind == placedRow || hadSteps[name] == nil { // else only the end will show where the step belongs
			report(name, position, value)
		}
	}
	hooks.Aside = func(name string, value float64) { p.write(row{kind: asideRow, metric: name, value: value}) }
	return hooks
}

// Write takes a job's launch.UsageOutput.
func (p *part) Write(tick []byte) (int, error) {
	var usage map[string]float64
	err := json.Unmarshal(tick, &usage)
	p.keepUsage(usage)
	return len(tick), err
}

func (p *part) keepUsage(usage map[string]float64) {
	for name, value := range usage {
		p.write(row{kind: usageRow, metric: name, value: value})
	}
}

// finish turns the part's usage and readings into those of the whole run.
func (p *part) finish(ctx context.Context, usage map[string]float64, readings []metric.Reading) {
	p.keepUsage(usage)
	total := addUsage(p.earlier.usage, usage)
	for name := range usage { // what is not known of this part is not known of the whole
		usage[name] = total[name]
	}
	kept := standing(p.earlier.steps, p.own)
	p.reportCounted(ctx, append(kept, p.own...))
	keptOf := byMetric(kept)
	for i, reading := range readings {
		readings[i] = withEarlier(reading, p.specs[reading.Name].Take, keptOf[reading.Name])
	}
}

// reportCounted gives the study the curves that follow has held back.
func (p *part) reportCounted(ctx context.Context, steps []row) {
	hadSteps := byMetric(p.earlier.steps)
	counts := map[string]float64{}
	var counted []row
	for _, step := range steps {
		if step.kind == countedRow && hadSteps[step.metric] != nil {
			counts[step.metric]++
			step.position = counts[step.metric]
			counted = append(counted, step)
		}
	}
	// A formula's curve needs those of its metrics to grow together.
	slices.SortStableFunc(counted, func(a, b row) int { return cmp.Compare(a.position, b.position) })
	for _, step := range counted {
		_ = bayesopt.ReportEarlier(ctx, step.position, step.metric, step.value) // the position is finite
	}
}

// withEarlier is a reading as it would be if the part had also printed the earlier steps.
func withEarlier(reading metric.Reading, take metric.Take, earlier []row) metric.Reading {
	var values []float64
	for _, step := range earlier {
		if xmath.IsFinite(step.value) {
			values = append(values, step.value)
		}
	}
	switch {
	case len(values) == 0:
	case errors.Is(reading.Err, metric.ErrMissing): // the program had nothing left to do
		reading = metric.Reading{Name: reading.Name, Value: take.Of(values), Line: "(before the interruption)"}
		if end := earlier[len(earlier)-1].value; !xmath.IsFinite(end) {
			reading.Value = end
		}
	case reading.Err != nil || !xmath.IsFinite(reading.Value):
	case take == metric.Mean:
		earlierShare := float64(len(values)) / float64(len(values)+reading.Count)
		reading.Value += earlierShare * (take.Of(values) - reading.Value)
	default:
		reading.Value = take.Of(append(values, reading.Value))
	}
	return reading
}
