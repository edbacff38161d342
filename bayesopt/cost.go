package bayesopt

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/tune/tune/bayesopt/analysis"
)

// Limit is the cost past which a run of a setting is not worth finishing, as Run.Limit has it. It is 0 if there
// is none: where the cost is not the objective, before any trial has succeeded, and for the defaults.
func (s *Study) Limit(p Point) float64 {
	if !s.schema.CostIsObjective() || (Outcome{Point: p}).IsAt(s.schema.encoding.Baseline()) {
		return 0
	}
	return read(s.replica, (*ledger).snapshotOfResults).InContextOf(p).CutOff()
}

// ExpectedCosts gives the model's median of what a run of each setting costs. Without two different costs to go by,
// the error is ErrTooFew.
func (s *Study) ExpectedCosts(ctx context.Context, points ...Point) ([]float64, error) {
	return analysis.ExpectedCosts(ctx, s.Snapshot(), points...)
}

// newRun is the next run of a trial. Only the first has the trial's own seed, and a limit: the further repeats
// are of a setting that may win.
func (s *Study) newRun(t Trial, measured delivery) Run {
	repeat := len(measured.Repeats)
	run := Run{Trial: t.Number, Point: t.Clone().Point, Seed: t.Seed, Repeat: repeat}
	run.Workload = s.schema.nextWorkload(measured.Round.Metrics)
	if repeat > 0 {
		run.Seed = deriveSeed(uint64(t.Seed), repeat)
	} else if t.Origin != FromSimplify { // which must know how much is lost
		run.Limit = s.Limit(t.Point)
	}
	return run
}

// noteCost tells, once, of a complete result whose cost is of no use.
func (s *Study) noteCost(ctx context.Context, t Trial) {
	name := s.schema.Cost
	if name == "" || t.State != Complete || s.schema.CostOf(&t) > 0 || s.toldOfCost.Swap(true) {
		return
	}
	fault := fmt.Sprintf("has no value for the cost, %s", name)
	if cost, isTold := t.Metrics[name]; isTold {
		fault = fmt.Sprintf("has %s=%v, and a cost must be above zero", name, cost)
	}
	const consequence = "The result counts, but the search learns nothing of the cost from it or from others like it."
	text := fmt.Sprintf("Trial %d %s. %s", t.Number, fault, consequence)
	s.notifier.notice(ctx, slog.LevelWarn, text, trialAttr(t.Number))
}
