package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/page"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/cmd/tune/internal/shell"
)

// This file gives the page the best settings of a study with context parameters.

// mostContexts bounds those that the page has predictions for, as each takes a search.
const mostContexts = 6

func (s *Study) answerInContexts(ctx context.Context, trials []bayesopt.Trial) (page.Answer, error) {
	heading := report.DependsOn(s.ledger.Snapshot().Encoding.Context())
	answer := page.NewAnswer(report.Answer{Heading: heading}, nil, true)
	contexts := s.latestContexts(trials)
	var needs []string
	for _, given := range contexts[:min(len(contexts), mostContexts)] {
		best, err := s.BestIn(ctx, given)
		if ctx.Err() != nil {
			return page.Answer{}, ctx.Err()
		}
		if errors.Is(err, bayesopt.ErrTooFew) {
			answer.Notes = []string{fmt.Sprintf("No setting is recommended yet, as %v.", err)}
			return answer, nil
		}
		if best == nil { // today's space may not have that context
			answer.Notes = append(answer.Notes, fmt.Sprintf("There is no prediction for %s: %v.", s.typed(given), err))
			continue
		}
		inContext := page.BestInContext{Context: s.typed(given), Feasible: best.Feasible}
		for i, prediction := range best.Predictions {
			inContext.Settings = append(inContext.Settings, page.NewSetting(s.view, prediction, best.Forms[i].Command))
			needs = best.Forms[i].Needs
		}
		answer.InContexts = append(answer.InContexts, inContext)
	}

	if len(answer.InContexts) > 0 {
		answer.Notes = append(answer.Notes, report.PredictionCaveat)
	}
	if needs != nil {
		answer.Notes = append(answer.Notes, report.AlsoNeeds(needs))
	}
	if len(contexts) > mostContexts {
		const some = "The trials have had %d contexts, and these are the latest %d."
		answer.Notes = append(answer.Notes, fmt.Sprintf(some, len(contexts), mostContexts))
	}
	return answer, nil
}

// latestContexts lists those that the trials have had, each once, and the latest first.
func (s *Study) latestContexts(trials []bayesopt.Trial) []bayesopt.Point {
	encoding := s.ledger.Snapshot().Encoding
	var contexts []bayesopt.Point
	seen := map[string]bool{"": true} // a trial may be older than the context parameters
	for _, trial := range slices.Backward(trials) {
		given := encoding.ContextOf(trial.Point)
		if key := s.typed(given); !seen[key] && !trial.Excluded {
			seen[key] = true
			contexts = append(contexts, given)
		}
	}
	return contexts
}

// typed writes some values as arguments of a command.
func (s *Study) typed(p bayesopt.Point) string {
	var words []string
	for _, spec := range s.view.Params {
		if value, active := p[spec.Name]; active {
			words = append(words, shell.Quote(spec.Name+"="+spec.Format(value)))
		}
	}
	return strings.Join(words, " ")
}
