package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt/history"
)

// The runs that end a campaign unasked take less than a part of its time, or else less than a short wait.
const (
	partsOfCampaign = 10
	shortWait       = 2 * time.Minute
)

// mostReruns is how many runs may be made to settle whether there is noise, under one set-up.
const mostReruns = 2

// Conclude makes the runs that a campaign's answer still needs, as the tune command does after Optimize. It settles
// whether the objective is noisy and, if it is, confirms the recommendation. It makes only such runs as take, by the
// trials' own durations, under a tenth of the campaign's time or under two minutes in all.
//
// A run that fails is no error: it is stored, and Best tells of it. With several objectives, or without a feasible
// trial, there is nothing to do. Options.OnNotice is told of the runs.
func (s *Study) Conclude(ctx context.Context, evaluate Evaluator) error {
	if len(s.schema.Objectives) > 1 {
		return nil
	}
	left := newAllowance(s.Snapshot())
	if err := (settler{Study: s, evaluate: evaluate}).settle(ctx, left); err != nil {
		return err
	}
	if s.Noise().Kind != Noisy || s.Baseline() == nil {
		return nil
	}
	best, err := s.Best(ctx)
	if err != nil || !best.Verdict.Confirmable {
		return ctx.Err()
	}
	contender := best.Contender()
	if !left.take(defaultConfirmRuns * (left.runTime(&contender) + left.runTime(best.Baseline))) {
		return nil
	}
	const confirming = "Running trial %d's setting and the defaults in turns, %d times each, to look for a gain..."
	s.notifier.notice(ctx, slog.LevelInfo, fmt.Sprintf(confirming, contender.Number, defaultConfirmRuns))
	e := newExperiment(s, contender, evaluate)
	e.chosenFrom = len(s.Snapshot().Trials)
	_, _, err = e.conduct(ctx, s, defaultConfirmRuns)
	if errors.Is(err, ErrRunFailed) {
		return nil
	}
	return err
}

// Settle finds out whether the first objective is noisy, unless that is known. It runs the best trial's setting again
// with another seed and, if that gives the same value, the defaults too: a coarse metric may repeat by chance.
// These runs are stored with those trials, and there are at most two under one set-up.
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
	hasRepeated := len(reruns) > 0 && reruns[0].Failure == "" && best.Setup == s.schema.Setup
	if hasRepeated && best.Baseline != nil && best.Baseline.Setup == s.schema.Setup {
		return best.Baseline
	}
	return &best.Trial
}

func (s settler) rerun(ctx context.Context, t *Trial) error {
	stream := ^uint64(len(t.Reruns)) // apart from those of confirmations
	seed := rand.New(rand.NewPCG(uint64(t.Seed), stream)).IntN(math.MaxInt32)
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

// An allowance is the time that is left for runs which nobody asked for.
type allowance struct {
	left    time.Duration
	longest time.Duration // of one run of any trial
}

func newAllowance(study *Snapshot) *allowance {
	ran := slices.DeleteFunc(slices.Clone(study.Trials), func(t *Trial) bool { return !wasTimed(t) })
	slices.SortFunc(ran, func(a, b *Trial) int { return a.Started.Compare(b.Started) })

	// The campaign's time is that in which any trial ran: pauses do not count, and parallel trials count once.
	var a allowance
	var busy time.Duration
	var until time.Time
	for _, t := range ran {
		a.longest = max(a.longest, a.runTime(t))
		if t.Finished.After(until) {
			busy += min(t.Finished.Sub(t.Started), t.Finished.Sub(until))
			until = t.Finished
		}
	}
	a.left = max(busy/partsOfCampaign, shortWait)
	return &a
}

func wasTimed(t *Trial) bool { return t != nil && t.Origin == FromOptimize && t.State.Finished() }

// runTime is how long one run of a trial took or, where that is not known, the longest of any.
func (a *allowance) runTime(t *Trial) time.Duration {
	if !wasTimed(t) {
		return a.longest
	}
	return t.Finished.Sub(t.Started) / time.Duration(max(1, len(t.Repeats)))
}

// take spends some time, if there is more than that left.
func (a *allowance) take(needed time.Duration) bool {
	if needed >= a.left {
		return false
	}
	a.left -= needed
	return true
}
