package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/analysis"
)

// An experiment measures two settings in randomized blocks: each pair of runs shares a seed, and its order is
// drawn by lot, so that no rhythm of the machine favours an arm.
type experiment struct {
	schema                *schema
	evaluate              Evaluator
	baseline, recommended *arm

	trial      Trial
	isNew      bool // the trial is yet to be stored
	chosenFrom int  // as in a Confirmation
}

// An arm is one of the settings, with its runs.
type arm struct {
	name    string
	point   Point
	runs    []Metrics
	failure string
}

func trialArm(t *Trial) *arm { return &arm{name: fmt.Sprint("trial ", t.Number), point: t.Point} }

func newExperiment(s *Study, t Trial, evaluate Evaluator) *experiment {
	return &experiment{
		schema:      s.schema,
		evaluate:    s.schema.onAllWorkloads(evaluate),
		baseline:    &arm{name: "the baseline", point: s.Baseline()},
		recommended: trialArm(&t),
		trial:       t,
	}
}

// run ends at the first run that fails.
func (e *experiment) run(ctx context.Context, blocks int) error {
	random := rand.New(rand.NewPCG(uint64(e.trial.Seed), uint64(1+len(e.trial.Confirmations))))
	for block := range blocks {
		run := Run{Trial: e.trial.Number, Seed: random.IntN(math.MaxInt32), Repeat: block}
		arms := []*arm{e.baseline, e.recommended}
		if random.IntN(2) == 1 {
			slices.Reverse(arms)
		}
		for _, a := range arms {
			if err := a.measure(ctx, e.schema, e.evaluate, run); err != nil {
				return err
			}
		}
	}
	return nil
}

// measure adds a run to an arm. The error is ErrRunFailed only where the setting may be to blame.
func (a *arm) measure(ctx context.Context, s *schema, evaluate Evaluator, run Run) error {
	run.Point = maps.Clone(a.point)
	result := evaluate(ctx, run)
	if err := ctx.Err(); err != nil {
		return err
	}
	outcome, err := s.outcome(a.point, result)
	switch {
	case err != nil:
		return err
	case errors.Is(result.Err, ErrAbort), errors.Is(result.Err, ErrInterrupted):
		return fmt.Errorf("a run of %s failed: %w", a.name, result.Err)
	case outcome.State == Complete:
		a.runs = append(a.runs, outcome.Metrics)
		return nil
	}
	a.failure = outcome.Reason
	if result.Err == nil {
		result.Err = errors.New(outcome.Reason)
	}
	return fmt.Errorf("a run of %s %w: %w", a.name, ErrRunFailed, result.Err)
}

func (e *experiment) isComplete() bool {
	return e.recommended.failure == "" && e.baseline.failure == ""
}

// values are an arm's of the first objective.
func (e *experiment) values(a *arm) []float64 {
	values := make([]float64, len(a.runs))
	for i, metrics := range a.runs {
		values[i] = metrics[e.schema.Objectives[0].Name]
	}
	return values
}

// confirmation is what the experiment has shown of its trial.
func (e *experiment) confirmation(study *Snapshot, t Trial) Confirmation {
	recommended, baseline := e.values(e.recommended), e.values(e.baseline)
	if !e.isComplete() {
		return Confirmation{
			Subject:         e.schema.Subject(t.Point, e.baseline.point),
			Recommended:     recommended,
			Baseline:        baseline,
			Failure:         e.recommended.failure,
			BaselineFailure: e.baseline.failure,
		}
	}
	c := analysis.Compare(study, t, recommended, baseline)
	c.ChosenFrom = e.chosenFrom
	c.Metrics, _ = e.schema.averageRepeats(e.recommended.runs)
	c.BaselineMetrics, _ = e.schema.averageRepeats(e.baseline.runs)
	if _, isBroken := e.schema.Broken(c.Metrics); isBroken {
		c.Significant = false
	}
	return c
}
