package history_test

import (
	"math"
	"testing"

	"github.com/tune/tune/bayesopt/history"
)

func TestAnImportedStoppedTrialTeachesOnlyItsForecast(t *testing.T) {
	d := history.Definition{Objectives: []history.Objective{{Name: "y"}}}
	trial := history.Trial{Origin: history.FromAdd}
	trial.Outcome = history.Outcome{State: history.Stopped, Metrics: history.Metrics{"y": 9}}
	if o := history.Observe(&trial, d.Encoding(), d.Outcomes()); o.Has(0) {
		t.Errorf("without a forecast it teaches %v", o.Outcomes)
	}
	trial.Forecast = history.Metrics{"y": 5}
	if o := history.Observe(&trial, d.Encoding(), d.Outcomes()); o.Outcomes[0] != 5 || math.IsNaN(o.StdErrs[0]) {
		t.Errorf("with a forecast it teaches %v, give or take %v", o.Outcomes, o.StdErrs)
	}
}

func TestWhatARunPrintsAfterItsVerdictDoesNotChangeTheDoubtOfItsForecast(t *testing.T) {
	d := history.Definition{Objectives: []history.Objective{{Name: "y"}}}
	trial := history.Trial{Forecast: history.Metrics{"y": 4}}
	trial.State = history.Stopped
	trial.Curves = map[string]history.Curve{"y": history.Curve{}.Extend(9).Extend(8)}
	for _, printedLast := range []float64{8, 6} {
		trial.Metrics = history.Metrics{"y": printedLast}
		if got := history.Observe(&trial, d.Encoding(), d.Outcomes()).StdErrs[0]; got != 1 {
			t.Errorf("after %v, the standard error is %v", printedLast, got)
		}
	}
}
