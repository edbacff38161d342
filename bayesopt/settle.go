package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/history"
)

// mostReruns is how many runs may be made to settle whether there is noise, under one set-up.
const mostReruns = 2

// Settle finds out whether the first objective is noisy, unless that is known. It runs the best trial's setting again
// with another seed and, if that gives the same value, the defaults too: a coarse metric may repeat by chance.
// These runs are stored with those trials, and there are at most two under one set-up. Options.RetryFailed forgets
// those that failed.
func (s *Study) Settle(ctx context.Context, evaluate Evaluator) (Noise, error) {
	err := settler{Study: s, evaluate: evaluate}.settle(ctx, &allowance{left: math.MaxInt64})
	return s.Noise(), err
}

// A settler makes the runs that tell whether a study is noisy.
type settler struct {
	*Study
	evaluate Evaluator
}

func (s settler) settle(ctx context.Context, left *allowance) error {
	if s.Noise().Kind != Unsettled {
		return nil
	}
	for s.countReruns() < mostReruns && s.Noise().Kind != Noisy {
		best, err := s.Best(ctx)
		if err != nil { // there is no answer that noise could change
			return ctx.Err()
		}
		t := s.nextToRerun(best)
		if !left.take(left.runTime(t)) {
			return nil
		}
		const settling = "Running trial %d's setting again, to see whether the results are noisy..."
		s.notifier.notice(ctx, slog.LevelInfo, fmt.Sprintf(settling, t.Number))
		if err := s.rerun(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (s settler) countReruns() int {
	count := 0
	for _, t := range s.Snapshot().Trials {
		count += len(s.schema.RerunsOf(t))
	}
	return count
}

// nextToRerun turns to the defaults once the best trial has repeated, as a gain rests on both values. A value from
// another set-up cannot be compared, so then the best trial runs twice.
func (s settler) nextToRerun(best Recommendation) *Trial {
	reruns := s.schema.RerunsOf(&best.Trial)
	hasRepeated := len(reruns) > 0 && !reruns[0].Failed() && best.Setup == s.schema.Setup
	if hasRepeated && best.Baseline != nil && best.Baseline.Setup == s.schema.Setup {
		return best.Baseline
	}
	return &best.Trial
}

func (s settler) rerun(ctx context.Context, t *Trial) error {
	stream := ^uint64(len(t.Reruns)) // apart from those of confirmations
	// A rerun takes the place of one that failed and was forgotten, but never the seed of one that succeeded.
	successes := len(slices.DeleteFunc(slices.Clone(t.Reruns), history.Rerun.Failed))
	seed := rand.New(rand.NewPCG(uint64(t.Seed+successes), stream)).IntN(math.MaxInt32)
	run := Run{Trial: t.Number, Seed: seed, Repeat: 1 + len(t.Reruns)}
	a := trialArm(t)
	err := a.measure(ctx, s.schema, s.schema.onAllWorkloads(s.evaluate), run)
	if err != nil && !errors.Is(err, ErrRunFailed) {
		return err
	}
	rerun := history.Rerun{Setup: s.schema.Setup, Failure: a.failure}
	if err == nil {
		rerun.Metrics = a.runs[0]
	}
	_, err = s.replica.change(context.WithoutCancel(ctx), t.Number, func(l *ledger, t *Trial) (bool, error) {
		rerun.Time = l.now
		t.Reruns = append(t.Reruns, rerun)
		return true, nil
	})
	return err
}

// withoutFailedReruns gives the complete trials that have such runs without them, so that they can be made again.
func withoutFailedReruns(l *ledger) (changed []Trial) {
	for _, stored := range l.trials {
		if l.schema.HasFailedRerun(*stored) {
			t := stored.Clone()
			t.Reruns = slices.DeleteFunc(slices.Clone(t.Reruns), history.Rerun.Failed)
			changed = append(changed, t)
		}
	}
	return changed
}
