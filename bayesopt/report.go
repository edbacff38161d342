package bayesopt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"
)

// Report adds a step to the learning curve of the first objective. ctx is the one that
// Optimize or Minimize gave the objective; with any other, Report does nothing.
func Report(ctx context.Context, value float64) error { return ReportMetric(ctx, "", value) }

// ReportMetric is Report for any metric.
func ReportMetric(ctx context.Context, metric string, value float64) error {
	return reportTo(ctx, progress{metric: metric, value: value})
}

// ReportAt is ReportMetric for a step at a position on the run's own axis, such as its epoch or the samples that it
// has seen. Runs are compared along that axis, so they may report at different rates.
func ReportAt(ctx context.Context, position float64, metric string, value float64) error {
	if err := checkPosition(position); err != nil {
		return err
	}
	return reportTo(ctx, progress{metric: metric, value: value, position: &position})
}

func checkPosition(position float64) error {
	if !finite(position) {
		return fmt.Errorf("%w: its step is %v", ErrBadResult, position)
	}
	return nil
}

func reportTo(ctx context.Context, p progress) error {
	recorder, ok := ctx.Value(recorderKey{}).(*curveRecorder)
	if !ok {
		return nil
	}
	return recorder.report(ctx, p)
}

// Report adds a step to the learning curve of a pending trial's first objective. If it returns
// ErrStopped, the trial has been recorded as stopped; if ErrDiverged or another verdict of a Pruner, as failed.
func (s *Study) Report(ctx context.Context, number int, value float64) error {
	t, verdict, err := s.reportPending(ctx, number, []progress{{value: value}})
	if err != nil || verdict == nil {
		return err
	}
	err = s.Record(ctx, number, Result{Metrics: lastValues(t.Curves), Err: verdict})
	return cmp.Or(err, verdict)
}

// reportPending stores the steps, as another process may go on with the trial.
func (s *Study) reportPending(ctx context.Context, number int, steps []progress) (t Trial, verdict, err error) {
	var grown []string
	t, err = s.replica.change(ctx, number, func(_ *ledger, t *Trial) (bool, error) {
		if t.State != Pending {
			return false, fmt.Errorf("trial %d is %s, and not pending: %w", number, t.State, ErrNotRunning)
		}
		t.Curves = cloneCurves(t.Curves)
		grown = s.schema.extend(t, steps...)
		return true, nil
	})
	if err != nil {
		return Trial{}, nil, err
	}
	return t, s.judge(t, grown), nil
}

// A progress is one step of a metric's curve.
type progress struct {
	metric   string // by default the first objective
	value    float64
	position *float64 // by default the step's number
	// isEarlier tells that it is of an interrupted run, which this one goes on from.
	isEarlier bool
}

// extend adds steps to a trial's curves, whose arrays must be its own, and names the curves that have grown.
func (s *schema) extend(t *Trial, steps ...progress) (grown []string) {
	if len(s.Workloads) > 0 { // no one run's curve is the trial's
		return nil
	}
	for _, step := range steps {
		metric := cmp.Or(step.metric, t.Objective)
		if step.position == nil {
			t.Curves[metric] = t.Curves[metric].Extend(step.value)
		} else {
			t.Curves[metric] = t.Curves[metric].ExtendAt(*step.position, step.value)
		}
		grown = append(grown, metric)
	}
	return s.extendDerived(t, grown)
}

func cloneCurves(curves map[string]Curve) map[string]Curve {
	clones := make(map[string]Curve, len(curves))
	for name, curve := range curves {
		clones[name] = curve.Clone()
	}
	return clones
}

type recorderKey struct{}

// A curveRecorder gathers the learning curves of one run of Optimize. They are stored with its result.
type curveRecorder struct {
	study  *Study
	judged bool // false if the run may not be stopped

	mu      sync.Mutex
	trial   Trial // with the curves so far
	seam    seam
	verdict error
	// atVerdict has the curves as they were then. A run may go on, or be finished before it is told.
	atVerdict map[string]Curve
	ended     bool
}

func (r *curveRecorder) report(ctx context.Context, step progress) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return r.verdict
	}
	grown := r.seam.extend(r.study.schema, &r.trial, step)
	r.seam.noteHeadway(ctx, r.study, r.trial)
	if r.judged && r.verdict == nil && len(grown) > 0 {
		if r.verdict = r.study.judge(r.trial, grown); r.verdict != nil {
			r.atVerdict = cloneCurves(r.trial.Curves)
		}
	}
	return r.verdict
}

// record makes a run, and returns its result and its curves. A metric that came only once has no curve.
// A run that heeded a verdict gets that as its error, and the last values of its curves as its metrics. Its curves end
// at the verdict, as how far it got after that depends on timing.
func (r *curveRecorder) record(ctx context.Context, evaluate Evaluator, run Run) (Result, map[string]Curve) {
	curves := map[string]Curve{}
	r.trial.Curves = curves
	result := evaluate(context.WithValue(ctx, recorderKey{}, r), run)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	isStopped := r.verdict != nil && result.Err != nil
	if isStopped {
		maps.Copy(curves, r.atVerdict)
	}
	maps.DeleteFunc(curves, func(_ string, curve Curve) bool { return curve.Length() <= 1 })
	if isStopped {
		result.Err = r.verdict
		result.Metrics = merged(lastValues(curves), result.Metrics)
	}
	return result, curves
}

func lastValues(curves map[string]Curve) Metrics {
	last := Metrics{}
	for name, curve := range curves {
		if n := len(curve.Values); n > 0 {
			last[name] = curve.Values[n-1]
		}
	}
	return last
}
