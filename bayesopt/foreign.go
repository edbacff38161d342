package bayesopt

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/prune"
)

// ImportTrials is Import for finished trials that were run elsewhere. Each gets a new number, and keeps its
// outcome, its learning curves and its times. One that failed or was stopped may lack parameters, as when it ended
// before they were chosen. A complete one may lack a constrained metric, and is then never recommended.
func (s *Study) ImportTrials(ctx context.Context, trials []Trial) (fresh int, err error) {
	err = s.replica.update(ctx, func(l *ledger) (Edit, error) {
		batch := newImporter(l, 0, nil)
		checker := newForeignChecker(l.schema)
		for i, foreign := range trials {
			outcome, err := checker.outcome(foreign.Outcome)
			if err != nil {
				return Edit{}, &EntryError{Index: i, Err: err}
			}
			batch.addForeign(foreign, outcome)
		}
		forecastStopped(l, batch.added)
		edited := batch.trials()
		fresh = len(edited)
		return Edit{Trials: edited}, nil
	})
	return fresh, err
}

// A foreignChecker checks the outcomes of trials that were run elsewhere, each by what it can be expected to have.
type foreignChecker struct {
	whole         *schema
	unconstrained *schema // for a trial from before a constraint was added
	partial       *schema // for one that was cut short: it may have or lack any parameter
}

func newForeignChecker(s *schema) foreignChecker {
	unconstrained := s.Clone()
	unconstrained.Constraints = nil
	partial := s.Clone()
	for i := range partial.Params {
		partial.Params[i].When = &Rule{Text: history.UnknownCondition}
	}
	return foreignChecker{whole: s, unconstrained: newSchema(unconstrained), partial: newSchema(partial)}
}

func (c foreignChecker) outcome(given Outcome) (outcome Outcome, err error) {
	result := Result{Point: c.whole.encoding.Typed(given.Point), Metrics: given.Metrics, StdErrs: given.StdErrs}
	switch given.State {
	case Complete:
		outcome, err = c.complete(result)
	case Failed, Stopped:
		outcome, err = c.whole.outcome(nil, result)
		if err != nil {
			outcome, err = c.partial.outcome(nil, result)
		}
		outcome.State, outcome.Reason = given.State, given.Reason
	default:
		err = fmt.Errorf("its state is %q, so it has no result", given.State)
	}
	outcome.Excluded = given.Excluded
	return outcome, err
}

func (c foreignChecker) complete(result Result) (Outcome, error) {
	if result.Metrics.HasAll(c.whole.required...) {
		return c.whole.outcome(nil, result)
	}
	for _, name := range c.unconstrained.required {
		if _, has := result.Metrics[name]; !has {
			return Outcome{}, fmt.Errorf("%w: %s", ErrIncomplete, name)
		}
	}
	return c.unconstrained.outcome(nil, result)
}

// addForeign makes a trial of one that was run elsewhere, unless one holds its outcome already.
func (im *importer) addForeign(foreign Trial, outcome Outcome) {
	if number, held := im.stored.take(outcome, ""); held {
		if im.ledger.schema.Measured(Trial{Outcome: outcome}) {
			im.supplement(im.ledger.trials[number-1], outcome)
		}
		return
	}
	t := addedTrial(im.ledger, im.ledger.nextNumber()+len(im.added), outcome)
	t.Curves = foreign.Clone().Curves
	if !foreign.Started.IsZero() && !foreign.Finished.IsZero() {
		t.Started, t.Finished = foreign.Started, foreign.Finished
	}
	im.added = append(im.added, t)
}

// forecastStopped gives the stopped among some new trials their forecasts, from the latest complete trials.
func forecastStopped(l *ledger, added []Trial) {
	all := slices.Clone(l.trials)
	for i := range added {
		all = append(all, &added[i])
	}
	study := &Snapshot{Definition: l.schema.Definition, Encoding: l.schema.encoding, Outcomes: l.schema.outcomes}
	study.Trials = slices.DeleteFunc(all, func(t *Trial) bool { return len(t.Curves) == 0 })
	for _, t := range study.Trials {
		study.Observations = append(study.Observations, history.Observe(t, study.Encoding, study.Outcomes))
	}
	peers := study.ForecastPeers()
	for i, t := range added {
		if t.State != Stopped || len(t.Curves) == 0 {
			continue
		}
		// A forecast is doubted by its distance from the last value, so it needs one.
		forecast := prune.Forecast(peers, t.Point, t.Curves)
		maps.DeleteFunc(forecast, func(name string, _ float64) bool { return !t.Metrics.HasAll(name) })
		added[i].Forecast = forecast
	}
}
