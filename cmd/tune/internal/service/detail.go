package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/page"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/internal/xmath"
)

// trialDetail returns what the page shows of the trial of a number, with or without the end of its output.
func (s *Study) trialDetail(ctx context.Context, number int, withLog bool) (page.TrialDetail, error) {
	trial, err := s.Trial(number)
	if err != nil {
		return page.TrialDetail{}, err
	}
	details, err := s.details(ctx, []bayesopt.Trial{trial.Trial}, withLog)
	if err != nil {
		return page.TrialDetail{}, err
	}
	return details[0], nil
}

func (s *Study) details(ctx context.Context, trials []bayesopt.Trial, withLogs bool) ([]page.TrialDetail, error) {
	detailer := page.NewDetailer(s.view)
	var logs logReader
	if withLogs {
		logs = s.newLogReader(ctx, len(trials))
	}
	details := make([]page.TrialDetail, len(trials))
	for i, trial := range trials {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		detail := detailer.Detail(trial)
		switch {
		case !s.hasLog(trial):
			detail.LogNote = "It has no log, as tune run did not run it."
		case withLogs:
			detail.Log, detail.LogNote = logs.end(trial)
		default:
			detail.LogNote = "This file has no logs. To see them: tune serve, tune logs, or tune report --logs"
		}
		details[i] = detail
	}
	return details, nil
}

const (
	// longestLogEnd is how many bytes the page has of a log: some screens, as a stack trace takes.
	longestLogEnd = 16 << 10
	// logBudget is how many bytes the logs of a study share, though each gets shortestLogEnd.
	logBudget      = 16 << 20
	shortestLogEnd = 1 << 10
)

// A logReader reads the ends of a study's logs.
type logReader struct {
	study  *Study
	places []program.Program
	size   int
	scrub  func(string) string
}

func (s *Study) newLogReader(ctx context.Context, trials int) logReader {
	return logReader{
		study:  s,
		places: s.places(ctx),
		size:   xmath.Clamp(logBudget/max(trials, 1), shortestLogEnd, longestLogEnd),
		scrub:  s.service.scrubber(s.view.Program, s.view.Params),
	}
}

// end returns the end of a trial's log, or nil, and says what is missing.
func (r logReader) end(trial bayesopt.Trial) (log *string, note string) {
	end, isWhole, err := r.study.placeOf(trial, r.places).LogEnd(trial.Number, r.size, r.scrub)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, "Its log was not found. A log stays in the trial's folder, on the machine that ran it."
	case err != nil:
		return nil, fmt.Sprintf("Its log cannot be read: %v", err)
	case isWhole:
		return &end, ""
	default:
		return &end, fmt.Sprintf("This is only the end. To see the rest: tune logs %d", trial.Number)
	}
}
