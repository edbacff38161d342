package bayesopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt/analysis"
)

var (
	// ErrNoBaseline reports that the parameters have no defaults to compare with.
	ErrNoBaseline = errors.New("there is no baseline: " +
		"give each parameter a default (with -p, as in x=1..9:default=3) that the rules allow")
	// ErrRunFailed reports that a run of a confirmation failed. The confirmation has been stored.
	ErrRunFailed = errors.New("failed")
	// ErrBadChange reports that the changes to confirm give no setting of the space.
	ErrBadChange = errors.New("the changed setting cannot be run")
)

const (
	// defaultConfirmRuns nearly always shows a gain of three times the noise.
	defaultConfirmRuns = 10
	// maxConfirmRuns bounds the pairs of runs that are compared, at a million.
	maxConfirmRuns = 1000
)

// Confirm runs a trial's setting and the baseline afresh, in turns, each the given number of times
// (10 if that is 0). The best of many noisy trials owes part of its lead to luck; these runs owe it nothing.
// They spend no budget, and are stored with the trial, also if one fails. Best heeds them.
func (s *Study) Confirm(ctx context.Context, number, runs int, evaluate Evaluator) (Confirmation, error) {
	t, err := s.Trial(number)
	if err != nil {
		return Confirmation{}, err
	}
	e := newExperiment(s, t, evaluate)
	if best, err := s.Best(ctx); err == nil && best.Contender().Number == number {
		e.chosenFrom = len(s.Snapshot().Trials)
	}
	_, c, err := e.conduct(ctx, s, runs)
	return c, err
}

// ConfirmChanged confirms the recommendation with some parameters changed, such as to round values. It returns the
// number of the trial that has that setting. If none had it, one is added, whose metrics are the means of the runs.
func (s *Study) ConfirmChanged(
	ctx context.Context, changes Point, runs int, evaluate Evaluator,
) (int, Confirmation, error) {
	if s.schema.HasContext() {
		return 0, Confirmation{}, ErrHasContext
	}
	best, err := s.Best(ctx)
	if err != nil && !best.Breached {
		return 0, Confirmation{}, err
	}
	point, err := s.schema.changed(best.Point, changes)
	if err != nil {
		return 0, Confirmation{}, fmt.Errorf("%w: %w", ErrBadChange, err)
	}
	study := s.Snapshot()
	for _, t := range slices.Concat([]*Trial{&best.Trial}, study.Trials) {
		if t.IsAt(point) && study.Observations[t.Number-1].Measured {
			c, err := s.Confirm(ctx, t.Number, runs, evaluate)
			return t.Number, c, err
		}
	}
	e := newExperiment(s, s.schema.newTrial(len(study.Trials)+1, FromConfirm, point, best.Finished), evaluate)
	e.recommended.name = "the changed setting"
	e.isNew = true
	return e.conduct(ctx, s, runs)
}

// changed is a setting with some changes, which must all count and must keep the ranges and the rules.
// The other shares of a mixture make up for them.
func (s *schema) changed(base, changes Point) (Point, error) {
	point, err := s.setting(base, changes)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if _, isActive := point[name]; !isActive {
			return nil, fmt.Errorf("%s is not active in it", name)
		}
	}
	point, err = s.encoding.Balanced(point, changes)
	if err != nil {
		return nil, err
	}
	if objections := s.encoding.Objections(point); len(objections) > 0 {
		return nil, errors.New("it " + strings.Join(objections, ", and "))
	}
	return point, nil
}

// conduct runs an experiment and stores it. It returns the number of its trial.
func (e *experiment) conduct(ctx context.Context, s *Study, runs int) (int, Confirmation, error) {
	if err := CheckBaseline(s.schema.Definition); err != nil {
		return 0, Confirmation{}, err
	}
	runs = cmp.Or(runs, defaultConfirmRuns)
	if runs < analysis.LeastRuns || runs > maxConfirmRuns {
		const outOfRange = "%d runs of each: a 95%% interval needs at least %d, and the limit is %d"
		return 0, Confirmation{}, fmt.Errorf(outOfRange, runs, analysis.LeastRuns, maxConfirmRuns)
	}
	runErr := e.run(ctx, runs)
	if runErr != nil && !errors.Is(runErr, ErrRunFailed) {
		partial := Confirmation{Recommended: e.values(e.recommended), Baseline: e.values(e.baseline)}
		return e.trial.Number, partial, runErr
	}
	var t Trial
	var c Confirmation
	err := s.replica.update(context.WithoutCancel(ctx), func(l *ledger) (Edit, error) {
		if e.isNew {
			t = e.recommended.asTrial(l, l.nextNumber())
		} else {
			t = l.trials[e.trial.Number-1].Clone()
		}
		c = e.confirmation(l.snapshot(), t)
		c.Time = l.now
		t.Confirmations = append(t.Confirmations, c)
		return Edit{Trials: append([]Trial{t}, e.missingBaseline(l, max(t.Number+1, l.nextNumber()))...)}, nil
	})
	return t.Number, c, cmp.Or(err, runErr)
}

// missingBaseline is a trial for the defaults if there is none, so that they can be recommended.
func (e *experiment) missingBaseline(l *ledger, number int) []Trial {
	isAtDefaults := func(t *Trial) bool { return t.IsAt(e.baseline.point) }
	if !e.isComplete() || isAtDefaults(&e.trial) || slices.ContainsFunc(l.trials, isAtDefaults) {
		return nil
	}
	return []Trial{e.baseline.asTrial(l, number)}
}

// asTrial holds what an arm has measured.
func (a *arm) asTrial(l *ledger, number int) Trial {
	t := l.schema.newTrial(number, FromConfirm, maps.Clone(a.point), l.now)
	t.Setup = l.schema.Setup
	t.Finished = l.now
	switch {
	case a.failure != "":
		t.State = Failed
		t.Reason = a.failure
	case len(a.runs) == 0:
		t.State = Failed
		t.Reason = "it was not run, as the defaults failed first"
		t.Excluded = true
	default:
		t.State = Complete
		t.Metrics, t.StdErrs = l.schema.averageRepeats(a.runs)
	}
	return t
}
