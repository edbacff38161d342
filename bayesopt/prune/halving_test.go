package prune_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/prune"
	"github.com/tune/tune/bayesopt/space"
)

const wholeRun = 40

func flat(loss float64, steps int) map[string]history.Curve {
	var curve history.Curve
	for range steps {
		curve = curve.Extend(loss)
	}
	return map[string]history.Curve{"loss": curve}
}

// studyOf has a complete trial for each loss.
func studyOf(losses ...float64) *history.Snapshot {
	d := history.Definition{
		Params:     []space.Spec{space.Float("x", 0, 1).Spec()},
		Objectives: []history.Objective{{Name: "loss"}},
	}
	study := &history.Snapshot{Definition: d, Encoding: d.Encoding(), Outcomes: d.Outcomes()}
	for i, loss := range losses {
		t := &history.Trial{Number: i + 1, Objective: "loss", Curves: flat(loss, wholeRun)}
		t.State = history.Complete
		t.Point = space.Point{"x": 0.5}
		t.Metrics = history.Metrics{"loss": loss}
		study.Trials = append(study.Trials, t)
		study.Observations = append(study.Observations, history.Observe(t, study.Encoding, study.Outcomes))
	}
	return study
}

func TestARunIsStoppedAtRungsIfItIsOutsideTheBestThird(t *testing.T) {
	rungs := []int{5, 7, 10, 14, 19, 26} // the next, 35, is in the last quarter
	var pruner prune.SuccessiveHalving
	for _, c := range []struct {
		peers []float64
		loss  float64
		want  []int
	}{
		{peers: []float64{1}, loss: 9},
		{peers: []float64{1, 2}, loss: 9, want: rungs},
		{peers: []float64{1, 2, 3, 4, 5, 6}, loss: 2.5},
		{peers: []float64{1, 2, 3, 4, 5, 6}, loss: 3.5, want: rungs},
	} {
		study := studyOf(c.peers...)
		var stops []int
		for step := 1; step <= wholeRun; step++ {
			verdict := pruner.Prune(study, prune.Step{Metric: "loss", Curves: flat(c.loss, step)})
			if errors.Is(verdict, prune.ErrStopped) {
				stops = append(stops, step)
			}
		}
		if !slices.Equal(stops, c.want) {
			t.Errorf("among %v, a loss of %v is stopped at %v", c.peers, c.loss, stops)
		}
	}
}

func TestAStepBetweenRungsLooksAtNoTrial(t *testing.T) {
	study := studyOf(1, 2, 3)
	var pruner prune.SuccessiveHalving
	if err := pruner.Prune(study, prune.Step{Metric: "loss", Curves: flat(9, 5)}); err == nil {
		t.Fatal("the run goes on at a rung")
	}
	clear(study.Trials) // so that a look panics
	if err := pruner.Prune(study, prune.Step{Metric: "loss", Curves: flat(9, 6)}); err != nil {
		t.Error(err)
	}
}

func TestAFlatCurveIsForecastToStayFlat(t *testing.T) {
	study := studyOf(1, 2, 3)
	if got := prune.Forecast(study, flat(9, 10)); got["loss"] != 9 {
		t.Errorf("the forecast is %v", got)
	}
	if got := prune.Forecast(study, nil); len(got) > 0 {
		t.Errorf("without a curve, the forecast is %v", got)
	}
}

// logged is a falling loss over ten epochs, which is reported so many times in each.
func logged(floor float64, perEpoch, reports int) map[string]history.Curve {
	var curve history.Curve
	for i := 1; i <= reports; i++ {
		epoch := float64(i) / float64(perEpoch)
		curve = curve.ExtendAt(epoch, floor+1/epoch)
	}
	return map[string]history.Curve{"loss": curve}
}

func TestRunsThatReportAtDifferentRatesAreComparedByPosition(t *testing.T) {
	const epochs = 10
	study := studyOf(1.1, 2.1, 3.1)
	for i, trial := range study.Trials {
		trial.Curves = logged(float64(i+1), 1, epochs)
	}
	firstStop := func(floor float64, perEpoch int) int {
		var pruner prune.SuccessiveHalving
		for step := 1; step <= epochs*perEpoch; step++ {
			if pruner.Prune(study, prune.Step{Metric: "loss", Curves: logged(floor, perEpoch, step)}) != nil {
				return step
			}
		}
		return 0
	}
	if step := firstStop(0.9, 50); step != 0 {
		t.Errorf("the best run is stopped at its report %d of 500", step)
	}
	if step := firstStop(9, 50); step <= 50 || step > 100 {
		t.Errorf("the worst run is stopped at its report %d, and not in its second epoch", step)
	}
}
