package bayesopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/analysis"
)

// ErrNoBaseline reports that the parameters have no defaults to compare with.
var ErrNoBaseline = errors.New("there is no baseline: " +
	"give each parameter a default (with -p, as in x=1..9:default=3) that the rules allow")

const (
	// defaultConfirmRuns nearly always shows a gain of three times the noise.
	defaultConfirmRuns = 10
	// maxConfirmRuns bounds the pairs of runs that are compared, at a million.
	maxConfirmRuns = 1000
)

// Confirm runs a trial's setting and the baseline afresh, in turns, each the given number of times
// (10 if that is 0). The best of many noisy trials owes part of its lead to luck; these runs owe it nothing.
// They spend no budget, and are stored with the trial.
func (s *Study) Confirm(ctx context.Context, number, runs int, evaluate Evaluator) (Confirmation, error) {
	t, err := s.Trial(number)
	if err != nil {
		return Confirmation{}, err
	}
	if s.Baseline() == nil {
		return Confirmation{}, ErrNoBaseline
	}
	runs = cmp.Or(runs, defaultConfirmRuns)
	if runs < analysis.LeastRuns || runs > maxConfirmRuns {
		const outOfRange = "%d runs of each: a 95%% interval needs at least %d, and the limit is %d"
		return Confirmation{}, fmt.Errorf(outOfRange, runs, analysis.LeastRuns, maxConfirmRuns)
	}
	e := experiment{
		schema:      s.schema,
		evaluate:    s.schema.onAllWorkloads(evaluate),
		baseline:    arm{name: "the baseline", point: s.Baseline()},
		recommended: arm{name: fmt.Sprint("trial ", number), point: t.Point},
	}
	if err := e.run(ctx, t, runs); err != nil {
		return Confirmation{Recommended: e.recommended.values, Baseline: e.baseline.values}, err
	}
	c := analysis.Compare(s.Snapshot(), t, e.recommended.values, e.baseline.values)
	_, err = s.replica.change(context.WithoutCancel(ctx), number, func(l *ledger, t *Trial) (bool, error) {
		c.Time = l.now
		t.Confirmations = append(t.Confirmations, c)
		return true, nil
	})
	return c, err
}

// An experiment measures two settings in randomized blocks: each pair of runs shares a seed, and its order is
// drawn by lot, so that no rhythm of the machine favours an arm.
type experiment struct {
	schema                *schema
	evaluate              Evaluator
	baseline, recommended arm
}

// An arm is one of the settings, with its values of the first objective.
type arm struct {
	name   string
	point  Point
	values []float64
}

func (e *experiment) run(ctx context.Context, t Trial, blocks int) error {
	random := rand.New(rand.NewPCG(uint64(t.Seed), uint64(1+len(t.Confirmations))))
	for block := range blocks {
		run := Run{Trial: t.Number, Seed: random.IntN(math.MaxInt32), Repeat: block}
		arms := []*arm{&e.baseline, &e.recommended}
		if random.IntN(2) == 1 {
			slices.Reverse(arms)
		}
		for _, a := range arms {
			if err := e.measure(ctx, a, run); err != nil {
				return err
			}
		}
	}
	return nil
}

// measure adds a run to an arm.
func (e *experiment) measure(ctx context.Context, a *arm, run Run) error {
	run.Point = maps.Clone(a.point)
	result := e.evaluate(ctx, run)
	if err := ctx.Err(); err != nil {
		return err
	}
	outcome, err := e.schema.outcome(a.point, result)
	switch {
	case err != nil:
		return err
	case result.Err != nil:
		return fmt.Errorf("a run of %s failed: %w", a.name, result.Err)
	case outcome.State != Complete:
		return fmt.Errorf("a run of %s failed: %s", a.name, outcome.Reason)
	}
	a.values = append(a.values, outcome.Metrics[e.schema.Objectives[0].Name])
	return nil
}
