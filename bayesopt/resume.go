package bayesopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// ReportEarlier is ReportAt for a step that an interrupted run of the trial had reported, where this run goes on from
// a checkpoint. The run's first step of its own replaces the earlier ones from its position on.
// The run is not judged again until it has got as far as they did.
func ReportEarlier(ctx context.Context, position float64, metric string, value float64) error {
	if err := checkPosition(position); err != nil {
		return err
	}
	return reportTo(ctx, progress{metric: metric, value: value, position: &position, isEarlier: true})
}

// ReportEarlier is the function of that name, for a trial's first run that Start has returned.
func (w *Worker) ReportEarlier(number int, position float64, metric string, value float64) error {
	if err := cmp.Or(w.check(number, Result{Metrics: Metrics{metric: value}}), checkPosition(position)); err != nil {
		return err
	}
	leased, isLeased := w.running[number]
	if !isLeased {
		return fmt.Errorf("trial %d: %w", number, ErrNotRunning)
	}
	if len(leased.measured.Repeats) == 0 {
		step := progress{metric: metric, value: value, position: &position, isEarlier: true}
		leased.extend(w.study.schema, step)
	}
	return nil
}

// A resumption joins a run's steps to those of the interrupted run that it goes on from. The zero value has none.
type resumption struct {
	reached  map[string]float64 // the position of the last earlier step, by metric
	isJoined map[string]bool    // the run has had a step of its own
	isPast   bool               // such a step has got further than the earlier ones
	isNoted  bool               // noteHeadway has seen that
}

// noteHeadway excuses a trial's interruptions, once its run has got further than the interrupted ones.
func (r *resumption) noteHeadway(ctx context.Context, s *Study, t Trial) {
	if !r.isPast || r.isNoted || t.Interruptions <= 1 {
		return
	}
	r.isNoted = true
	// If the store does not take it, the trial only fails sooner, and no step should end for that.
	_, _ = s.replica.change(ctx, t.Number, func(_ *ledger, t *Trial) (bool, error) {
		excuseInterruptions(t)
		return s.holder.holds(t), nil
	})
}

// excuseInterruptions keeps a long trial from failing for interruptions between which it gets on, as its setting is
// not their cause. One stays, by which its runs know to look for a checkpoint.
func excuseInterruptions(t *Trial) { t.Interruptions = min(t.Interruptions, 1) }

// extend is that of the schema, but names only the curves that are to be judged.
func (r *resumption) extend(s *schema, t *Trial, steps ...progress) (toJudge []string) {
	isRepeated := false
	for _, step := range steps {
		metric := cmp.Or(step.metric, t.Objective)
		reached, hasEarlier := r.reached[metric]
		switch {
		case step.isEarlier:
			r.note(metric, *step.position)
			isRepeated = true
		case hasEarlier && step.position != nil:
			if !r.isJoined[metric] {
				s.cutCurves(t, metric, *step.position)
				r.isJoined[metric] = true
			}
			isRepeated = isRepeated || *step.position < reached
			r.isPast = r.isPast || *step.position > reached
		}
	}
	grown := s.extend(t, steps...)
	if isRepeated {
		return nil
	}
	return grown
}

func (r *resumption) note(metric string, position float64) {
	if r.reached == nil {
		r.reached = map[string]float64{}
		r.isJoined = map[string]bool{}
	}
	r.reached[metric] = position
}

// cutCurves drops the steps from a position on, of a metric and of the formulas that depend on it.
func (s *schema) cutCurves(t *Trial, metric string, position float64) {
	for name, curve := range t.Curves {
		if slices.Contains(s.Measurements(name), metric) {
			t.Curves[name] = curve.Before(position)
		}
	}
}
