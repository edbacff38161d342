package bayesopt

import (
	"cmp"
	"context"
	"fmt"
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
