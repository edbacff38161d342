package bayesopt_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	b "github.com/tune/tune/bayesopt"
)

func measured(value float64) b.Result { return b.Result{Metrics: b.Metrics{"value": value}} }

func evaluateBowl(_ context.Context, run b.Run) b.Result { return measured(bowl(run.Point)) }

func TestTheBudgetIsATotalOfOptimizesOwnTrials(t *testing.T) {
	ctx := t.Context()
	store := &b.MemoryStore{}
	for _, budget := range []int{3, 3, 5} {
		s := must(b.Open(ctx, plane, b.Options{Store: store, Trials: budget, Parallel: 4}))
		check(t, s.Optimize(ctx, evaluateBowl))
		must(s.Ask(ctx))
	}
	if got := states(stored(t, store)); got != "cccppccp" {
		t.Errorf("the states are %s", got)
	}
}

func TestCancellingReturnsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	store := &b.MemoryStore{}
	calls := 0.0
	best, err := b.Maximize(ctx, func(ctx context.Context, _ b.Point) (float64, error) {
		calls++
		if calls == 4 {
			cancel()
		}
		return calls, ctx.Err()
	}, plane, b.Options{Store: store})
	if got := states(stored(t, store)); !errors.Is(err, context.Canceled) || best.Value() != 3 || got != "ccci" {
		t.Errorf("got %v and %v, with the states %s", best.Value(), err, got)
	}
}

func TestWaysToStop(t *testing.T) {
	ctx := t.Context()
	s := must(b.Open(ctx, plane, b.Options{Target: new(0.01), Seed: 1}))
	check(t, s.Optimize(ctx, evaluateBowl))
	if trials := s.Trials(); len(trials) == 50 || must(s.Best(ctx)).Number != len(trials) {
		t.Errorf("the target was met after %d trials", len(trials))
	}
	s = must(b.Open(ctx, plane, b.Options{Time: time.Second}))
	synctest.Test(t, func(t *testing.T) {
		check(t, s.Optimize(t.Context(), func(ctx context.Context, run b.Run) b.Result {
			time.Sleep(400 * time.Millisecond)
			return evaluateBowl(ctx, run)
		}))
	})
	if states(s) != "ccc" {
		t.Errorf("in the time, the states are %s", states(s))
	}
	s = must(b.Open(ctx, plane, b.Options{MaxFailures: 3}))
	err := s.Optimize(ctx, func(_ context.Context, run b.Run) b.Result {
		if run.Trial == 3 {
			return measured(1)
		}
		return b.Result{Err: errors.New("no")}
	})
	if !errors.Is(err, b.ErrTooManyFailures) || states(s) != "ffcfff" {
		t.Errorf("got %v, with the states %s", err, states(s))
	}
}

func TestFailuresOfABrokenSetUpRunAgain(t *testing.T) {
	ctx := t.Context()
	store := &b.MemoryStore{}
	run := func(options b.Options, space b.Space, fails func(trial int) error) (string, error) {
		options.Store = store
		s := must(b.Open(ctx, space, options))
		err := s.Optimize(ctx, func(_ context.Context, run b.Run) b.Result {
			result := measured(run.Point["x"].(float64))
			result.Err = fails(run.Trial)
			return result
		})
		return states(s), err
	}
	only := func(number int, err error) func(int) error {
		return func(trial int) error {
			if trial == number {
				return err
			}
			return nil
		}
	}
	for i, step := range []struct {
		options b.Options
		space   b.Space
		fails   func(int) error
		want    string
	}{
		{b.Options{}, b.Space{x}, only(1, b.ErrAbort), "f the campaign cannot go on"},
		{b.Options{Trials: 3}, b.Space{x}, func(int) error { return errors.New("no") }, "fff <nil>"},
		{b.Options{Trials: 4}, plane, only(2, errors.New("no")), "cfcc <nil>"},
		{b.Options{Trials: 6}, plane, only(6, b.ErrAbort), "cfccci the campaign cannot go on"},
		{b.Options{Trials: 6, RetryFailed: true}, plane, only(0, nil), "cccccc <nil>"},
		{b.Options{Trials: 7}, plane, only(7, b.ErrInterrupted), "ccccccf <nil>"},
	} {
		if states, err := run(step.options, step.space, step.fails); fmt.Sprint(states, " ", err) != step.want {
			t.Fatalf("step %d: got %s %v, want %s", i, states, err, step.want)
		}
	}
	trials := stored(t, store).Trials()
	if trials[6].Reason != "interrupted 10 times; the last time: interrupted" || len(trials[0].Point) != 2 {
		t.Errorf("the first is at %v, and the last failed as %q", trials[0].Point, trials[6].Reason)
	}
}

func TestANewConstraintRepeatsOnlyTheTrialsThatFailedForItsMetric(t *testing.T) {
	options := b.Options{Store: &b.MemoryStore{}, Trials: 2}
	run := func(metrics b.Metrics) (ran []int) {
		s := must(b.Open(t.Context(), plane, options))
		check(t, s.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
			ran = append(ran, run.Trial)
			if run.Trial == 2 {
				return b.Result{Err: errors.New("no")}
			}
			return b.Result{Metrics: metrics}
		}))
		return ran
	}
	run(b.Metrics{"value": 1})
	options.Constraints = []b.Constraint{b.AtMost("size", 5)}
	options.Trials = 3
	for _, metrics := range []b.Metrics{{"value": 1}, {"value": 1, "size": 1}} {
		if ran := run(metrics); len(ran) != 1 || ran[0] != 3 {
			t.Errorf("with %v the trials %v ran, want only 3", metrics, ran)
		}
	}
}

func TestRepeatsSurviveAnInterruption(t *testing.T) {
	store := &b.MemoryStore{}
	seeds := map[int]int{}
	for range 2 {
		ctx, cancel := context.WithCancel(t.Context())
		s := must(b.Open(ctx, plane, b.Options{Store: store, Trials: 1, Repeats: 3}))
		_ = s.Optimize(ctx, func(_ context.Context, run b.Run) b.Result {
			seeds[run.Seed]++
			if run.Repeat == 1 {
				cancel()
			}
			return measured(float64(run.Repeat) * 1e300)
		})
		cancel()
	}
	trial := must(stored(t, store).Trial(1))
	got := fmt.Sprintf("%d %.3g %.3g", len(seeds), trial.Value(), trial.StdErrs["value"])
	if got != "3 1e+300 5.77e+299" || len(trial.Repeats) != 3 {
		t.Errorf("got %s from the repeats %v", got, trial.Repeats)
	}
}

// A sleeper is a store that its worker cannot reach while it sleeps.
type sleeper struct {
	b.Store
	asleep atomic.Bool
}

func (s *sleeper) Update(
	ctx context.Context, study string, since int64, decide func(b.Changes) (b.Edit, error),
) (int64, error) {
	if s.asleep.Load() {
		return 0, errors.New("asleep")
	}
	return s.Store.Update(ctx, study, since, decide)
}

func TestLeases(t *testing.T) {
	for name, c := range map[string]struct {
		sleeps       bool
		secondTakes  time.Duration
		value, later string
	}{
		"a worker that renews keeps its trial":   {false, 0, "1", ""},
		"a late result is kept beside the other": {true, 0, "2", "came late map[value:1]"},
		"a late result that comes first counts":  {true, time.Hour, "1", "came late map[value:2]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx := t.Context()
			store := &b.MemoryStore{}
			laptop := &sleeper{Store: store}
			go func() {
				first := must(b.Open(ctx, plane, b.Options{Store: laptop, Trials: 1}))
				must(0, first.Optimize(ctx, func(context.Context, b.Run) b.Result {
					laptop.asleep.Store(c.sleeps)
					time.Sleep(10 * time.Minute)
					laptop.asleep.Store(false)
					return measured(1)
				}))
			}()
			synctest.Wait()
			second := must(b.Open(ctx, plane, b.Options{Store: store, Trials: 1}))
			check(t, second.Optimize(ctx, func(context.Context, b.Run) b.Result {
				time.Sleep(c.secondTakes)
				return measured(2)
			}))
			time.Sleep(time.Hour)
			trial := must(stored(t, store).Trial(1))
			var later []string
			for _, change := range trial.Changes {
				later = append(later, fmt.Sprint(change.Cause, " ", change.Metrics))
			}
			if fmt.Sprint(trial.Value()) != c.value || strings.Join(later, ",") != c.later {
				t.Errorf("%s: the value is %v, and the changes are %v", name, trial.Value(), later)
			}
		})
	}
}
