package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
)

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
