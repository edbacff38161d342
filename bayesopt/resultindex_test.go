package bayesopt_test

import (
	"errors"
	"testing"

	"github.com/tune/tune/bayesopt"
)

func TestEachStoredResultAnswersForOneEntry(t *testing.T) {
	space := bayesopt.Space{bayesopt.Int("x", 1, 9)}
	options := bayesopt.Options{Store: &bayesopt.MemoryStore{}, Objectives: []bayesopt.Objective{{Name: "y"}}}
	entry := func(metrics bayesopt.Metrics, err error) bayesopt.Entry {
		return bayesopt.Entry{Result: bayesopt.Result{Point: bayesopt.Point{"x": 1}, Metrics: metrics, Err: err}}
	}
	wantTrials := func(want int, entries ...bayesopt.Entry) []bayesopt.Trial {
		t.Helper()
		study, err := bayesopt.Open(t.Context(), space, options)
		if err == nil {
			_, err = study.Import(t.Context(), entries)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := len(study.Trials()); got != want {
			t.Fatalf("there are %d trials, want %d", got, want)
		}
		return study.Trials()
	}
	one, two := entry(bayesopt.Metrics{"y": 1}, nil), entry(bayesopt.Metrics{"y": 2}, nil)
	failed, stopped := entry(nil, errors.New("it broke")), entry(nil, bayesopt.ErrStopped)
	wantTrials(4, one, two, one, failed)
	wantTrials(4, failed, one, one, two)
	wantTrials(6, one, one, one, stopped)

	// Under a new constraint, results that lack its metric are completed, and those that have it are compared in it.
	options.Constraints = []bayesopt.Constraint{{Metric: "cost", Bound: 5}}
	cheap, dear := entry(bayesopt.Metrics{"y": 2, "cost": 1}, nil), entry(bayesopt.Metrics{"y": 2, "cost": 9}, nil)
	if second := wantTrials(6, cheap)[1]; second.Metrics["cost"] != 1 {
		t.Errorf("trial 2 has %v", second.Metrics)
	}
	wantTrials(7, dear, cheap)
}
