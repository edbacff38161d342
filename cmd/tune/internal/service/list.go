package service

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// A Listing tells which trials to list, and in what order. The zero value lists all, by number.
type Listing struct {
	// Sort names the metric whose best trials come first. With Top, it defaults to the first objective.
	Sort string
	// Top, if set, lists only so many, and only trials that are complete, feasible and not excluded.
	Top *int
}

// List lists trials.
func (s *Study) List(listing Listing) ([]Trial, error) {
	if listing.Sort == "" && listing.Top == nil {
		return s.Trials(), nil
	}
	if listing.Top != nil && *listing.Top < 1 {
		return nil, Usagef("top must be at least 1")
	}
	trials := s.ledger.Trials()
	metric := cmp.Or(listing.Sort, s.view.Objectives[0].Name)
	if known := s.metricNames(trials); !slices.Contains(known, metric) {
		return nil, Usagef("there is no metric %q: %s", metric, text.Suggest(metric, known))
	}
	goal, isDeclared := goalOf(s.view.Definition, metric)
	if !isDeclared {
		s.service.notifyf("The study does not say which way %s is better, so the lowest come first.", metric)
	}
	if s.HasContext() {
		s.service.notify("These trials are ranked as they were measured, each in its own context.")
	}
	faults := s.faults()
	ranked, others := rank(trials, goal, func(t bayesopt.Trial) bool {
		return s.view.Feasible(t) && !faults.HasBreach(t.Number)
	})
	if listing.Top != nil {
		return s.trialForms(ranked[:min(*listing.Top, len(ranked))]), nil
	}
	return s.trialForms(append(ranked, others...)), nil
}

// metricNames lists the metrics that the study declares, or that any of its trials has.
func (s *Study) metricNames(trials []bayesopt.Trial) []string {
	measured := bayesopt.Metrics{}
	for _, trial := range trials {
		maps.Copy(measured, trial.Metrics)
	}
	declared := slices.Concat(s.view.Metrics(), s.view.Derived(), s.view.Program.MetricNames())
	return xslices.Union(declared, slices.Collect(maps.Keys(measured)))
}

// goalOf gives a metric's direction: an objective's own, or else away from the bound of its constraints.
func goalOf(d bayesopt.Definition, metric string) (goal bayesopt.Objective, isDeclared bool) {
	own, _ := d.SplitWorkload(metric)
	for _, objective := range d.Objectives {
		if objective.Name == own {
			objective.Name = metric
			return objective, true
		}
	}
	var hasFloor, hasCeiling bool
	for _, constraint := range d.Constraints {
		if constraint.Metric == own {
			hasFloor = hasFloor || constraint.AtLeast
			hasCeiling = hasCeiling || !constraint.AtLeast
		}
	}
	return bayesopt.Objective{Name: metric, Maximize: hasFloor && !hasCeiling}, hasFloor != hasCeiling
}

// rank sorts the feasible trials that have a goal's metric, the best first. Ties, and the others, keep their order.
func rank(
	trials []bayesopt.Trial, goal bayesopt.Objective, isFeasible func(bayesopt.Trial) bool,
) (ranked, others []bayesopt.Trial) {
	for _, trial := range trials {
		if _, measured := trial.Metrics[goal.Name]; measured && isFeasible(trial) {
			ranked = append(ranked, trial)
		} else {
			others = append(others, trial)
		}
	}
	slices.SortStableFunc(ranked, func(a, b bayesopt.Trial) int {
		return cmp.Compare(goal.Loss(a.Metrics[goal.Name]), goal.Loss(b.Metrics[goal.Name]))
	})
	return ranked, others
}
