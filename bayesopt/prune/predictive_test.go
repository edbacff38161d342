package prune_test

import (
	"errors"
	"math"
	"math/rand/v2"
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

// emptyStudy has the parameter x, unless the definition has others.
func emptyStudy(d history.Definition) *history.Snapshot {
	if d.Params == nil {
		d.Params = []space.Spec{space.Float("x", 0, 1).Spec()}
	}
	return &history.Snapshot{Definition: d, Encoding: d.Encoding(), Outcomes: d.Outcomes()}
}

// studyOf has a complete trial for each loss.
func studyOf(losses ...float64) *history.Snapshot {
	study := emptyStudy(history.Definition{Objectives: []history.Objective{{Name: "loss"}}})
	for _, loss := range losses {
		complete(study, middle, flat(loss, wholeRun))
	}
	return study
}

// falling gives the loss at each share of the way. It falls from 1 to its end, at a rate.
func falling(end, rate float64) func(float64) float64 {
	return func(share float64) float64 {
		return end + (1-end)*(math.Exp(-rate*share)-math.Exp(-rate))/(1-math.Exp(-rate))
	}
}

func curveOf(loss func(share float64) float64, steps int) history.Curve {
	var curve history.Curve
	for step := 1; step <= steps; step++ {
		curve = curve.Extend(loss(float64(step) / float64(steps)))
	}
	return curve
}

// complete adds a trial whose results are the last values of its curves.
func complete(study *history.Snapshot, point space.Point, curves map[string]history.Curve) {
	t := &history.Trial{Number: len(study.Trials) + 1, Objective: "loss", Curves: curves}
	t.State = history.Complete
	t.Point = point
	t.Metrics = history.Metrics{}
	for name, curve := range curves {
		t.Metrics[name] = curve.Values[len(curve.Values)-1]
	}
	study.Trials = append(study.Trials, t)
	study.Observations = append(study.Observations, history.Observe(t, study.Encoding, study.Outcomes))
}

// stopOf plays a run's curves, and returns the step at which it is stopped, or 0.
func stopOf(study *history.Snapshot, point space.Point, curves map[string]history.Curve) int {
	var pruner prune.Predictive
	for _, step := range curves["loss"].Steps {
		sofar := map[string]history.Curve{}
		for name, curve := range curves {
			sofar[name] = curve.Before(float64(step + 1))
		}
		if errors.Is(pruner.Prune(study, prune.Step{Point: point, Metric: "loss", Curves: sofar}), prune.ErrStopped) {
			return step
		}
	}
	return 0
}

func losses(loss func(float64) float64, steps int) map[string]history.Curve {
	return map[string]history.Curve{"loss": curveOf(loss, steps)}
}

var middle = space.Point{"x": 0.5}

func TestARunIsStoppedOnceTwoAreCompleteUnlessItLeads(t *testing.T) {
	for _, c := range []struct {
		peers []float64
		loss  float64
		want  int
	}{
		{peers: []float64{1}, loss: 9},
		{peers: []float64{1, 2}, loss: 9, want: 2},
		{peers: []float64{1, 2, 3, 4}, loss: 1.5, want: 2},
		{peers: []float64{1, 2, 3, 4}, loss: 0.99},
	} {
		if got := stopOf(studyOf(c.peers...), middle, flat(c.loss, wholeRun)); got != c.want {
			t.Errorf("among %v, a loss of %v is stopped at %v", c.peers, c.loss, got)
		}
	}
}

func TestVerdictsDependOnNeitherUnitsNorDirection(t *testing.T) {
	stops := func(origin, factor float64) (steps []int) {
		scaled := func(end, rate float64) map[string]history.Curve {
			return losses(func(share float64) float64 { return origin + factor*falling(end, rate)(share) }, wholeRun)
		}
		study := emptyStudy(history.Definition{Objectives: []history.Objective{{Name: "loss", Maximize: factor < 0}}})
		for _, end := range []float64{0.3, 0.5, 0.4} {
			complete(study, middle, scaled(end, 5))
		}
		for _, end := range []float64{0.2, 0.5, 0.7, 0.9} {
			steps = append(steps, stopOf(study, middle, scaled(end, 5)))
		}
		return steps
	}
	plain := stops(0, 1)
	if plain[0] != 0 || plain[3] == 0 || plain[3] >= plain[1] {
		t.Errorf("from the best to the worst, runs are stopped at %v", plain)
	}
	if turned := stops(100, -1e3); !slices.Equal(plain, turned) {
		t.Errorf("a loss is stopped at %v, and its mirror image at %v", plain, turned)
	}
}

// In the first third, the runs differ only by their first weights and by noise.
func TestTheBestRunSurvivesAWarmUp(t *testing.T) {
	const steps = 100
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 1))
		warmedUp := func(end float64) map[string]history.Curve {
			start := 0.02 * rng.NormFloat64()
			return losses(func(share float64) float64 {
				return falling(end, 4)(max(share-1.0/3, 0)*1.5) + start*(1-share) + 0.001*rng.NormFloat64()
			}, steps)
		}
		study := studyOf()
		for _, end := range []float64{0.3, 0.6, 0.4, 0.5} {
			complete(study, middle, warmedUp(end))
		}
		best := stopOf(study, middle, warmedUp(0.1))
		worst := stopOf(study, middle, warmedUp(0.9))
		if best != 0 || worst == 0 {
			t.Errorf("with seed %d, the best is stopped at %d, and the worst at %d", seed, best, worst)
		}
	}
}

func TestARunIsJudgedByTheShareOfALengthThatItsSettingSets(t *testing.T) {
	steps := func(p space.Point) float64 { return float64(100 * p["epochs"].(int) / p["batch"].(int)) }
	byName := map[int]float64{8: 90, 16: 900, 32: 30, 64: 60}
	for name, length := range map[string]func(space.Point) float64{
		"a proportion": steps,
		"a table":      func(p space.Point) float64 { return byName[p["batch"].(int)] },
		"a trend":      func(p space.Point) float64 { return steps(p) * (1 + 0.3*math.Sin(steps(p))) },
	} {
		study := emptyStudy(history.Definition{
			Params:     []space.Spec{space.Int("epochs", 10, 99).Spec(), space.Int("batch", 8, 64).Spec()},
			Objectives: []history.Objective{{Name: "loss"}},
		})
		for i, batch := range []int{32, 64, 32, 8, 64, 16, 32, 64} {
			point := space.Point{"epochs": 10 + 3*i, "batch": batch}
			complete(study, point, losses(falling(0.3+float64(i)/50, 5), int(length(point))))
		}
		long := space.Point{"epochs": 99, "batch": 16}
		whole := int(length(long))
		best := stopOf(study, long, losses(falling(0.2, 5), whole))
		worst := stopOf(study, long, losses(falling(0.9, 5), whole))
		if best != 0 || worst == 0 || worst > whole/4 {
			t.Errorf("by %s, the best is stopped at %d of %d, and the worst at %d", name, best, whole, worst)
		}
	}
}

func TestARunThatLosesItsLeadIsStoppedOnlyWhereTheLastValueCounts(t *testing.T) {
	overfits := func(lowest float64) map[string]history.Curve {
		return losses(func(share float64) float64 { return lowest + math.Abs(share-0.1) }, wholeRun)
	}
	study := studyOf()
	complete(study, middle, losses(falling(0.3, 30), wholeRun))
	complete(study, middle, overfits(0.5))
	if stopOf(study, middle, overfits(0.2)) == 0 {
		t.Error("by its last value, it goes on")
	}
	study.Trials[1].Metrics["loss"] = 0.5
	if step := stopOf(study, middle, overfits(0.2)); step != 0 {
		t.Errorf("by its best value, it is stopped at %d", step)
	}
}

func TestOnlyAFeasibleTrialThatIsAsGoodInAllObjectivesStopsARun(t *testing.T) {
	at := func(loss, size, memory float64) map[string]history.Curve {
		return map[string]history.Curve{
			"loss":   flat(loss, wholeRun)["loss"],
			"size":   flat(size, wholeRun)["loss"],
			"memory": flat(memory, wholeRun)["loss"],
		}
	}
	study := emptyStudy(history.Definition{
		Objectives:  []history.Objective{{Name: "loss"}, {Name: "size"}},
		Constraints: []history.Constraint{history.AtMost("memory", 8)},
	})
	complete(study, middle, at(1, 5, 1))
	complete(study, middle, at(5, 1, 1))
	complete(study, middle, at(0, 0, 9))
	if step := stopOf(study, middle, at(3, 3, 1)); step != 0 {
		t.Errorf("a run on the front is stopped at %d", step)
	}
	if stopOf(study, middle, at(2, 6, 1)) == 0 {
		t.Error("a dominated run goes on")
	}
}

func TestARunThatRetracesTheBestIsStoppedUnlessItsParametersMayActLate(t *testing.T) {
	study := emptyStudy(history.Definition{
		Params:     []space.Spec{space.Float("unused", 0, 1).Spec(), space.Float("late", 0, 1).Spec()},
		Objectives: []history.Objective{{Name: "loss"}},
	})
	at := func(unused, late float64) space.Point { return space.Point{"unused": unused, "late": late} }
	best := losses(falling(0.3, 5), wholeRun)
	complete(study, at(0, 0), best)
	complete(study, at(0, 1), losses(falling(0.5, 5), wholeRun))
	if step := stopOf(study, at(1, 0), best); step != 0 {
		t.Errorf("the first twin is stopped at %d", step)
	}
	complete(study, at(1, 0), best)
	if step := stopOf(study, at(0.5, 0), best); step != 3 {
		t.Errorf("the second twin is stopped at %d", step)
	}
	if step := stopOf(study, at(0.5, 0.5), best); step != 0 {
		t.Errorf("a run that may yet part from the best is stopped at %d", step)
	}
	start := map[string]history.Curve{"loss": best["loss"].Before(4)}
	if got := prune.Forecast(study, at(0.5, 0), start); got["loss"] <= 0.3 {
		t.Errorf("a twin's forecast is %v", got)
	}
}

// Each run has a new snapshot, and is judged to its end.
func BenchmarkAStepAmongAThousandCurves(b *testing.B) {
	const trials, steps = 1000, 1000
	study := studyOf()
	for i := range trials {
		complete(study, space.Point{"x": float64(i) / trials}, losses(falling(0.3+float64(i%97)/200, 5), steps))
	}
	var pruner prune.Predictive
	curves := map[string]history.Curve{}
	for b.Loop() {
		if curves["loss"].Length() == steps {
			clear(curves)
			study = new(*study)
		}
		curves["loss"] = curves["loss"].Extend(falling(0.2, 5)(float64(curves["loss"].Length()+1) / steps))
		_ = pruner.Prune(study, prune.Step{Point: middle, Metric: "loss", Curves: curves})
	}
}

// Else the search would see a spike at the best setting, and stay on it.
func TestARunThatWasCloseToTheBestIsForecastToEndCloseToIt(t *testing.T) {
	study := studyOf(1, 1.1)
	best := losses(falling(0.1, 5), wholeRun)
	complete(study, middle, best)
	unlucky := history.Curve{}.Extend(best["loss"].Values[0]).Extend(best["loss"].Values[1] + 0.05)
	got := prune.Forecast(study, middle, map[string]history.Curve{"loss": unlucky})["loss"]
	if got <= 0.1 || got > 0.2 {
		t.Errorf("the forecast is %v", got)
	}
}

func TestAFlatCurveIsForecastToStayFlat(t *testing.T) {
	study := studyOf(1, 2, 3)
	if got := prune.Forecast(study, middle, flat(9, 10)); got["loss"] != 9 {
		t.Errorf("the forecast is %v", got)
	}
	if got := prune.Forecast(study, middle, nil); len(got) > 0 {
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
		var pruner prune.Predictive
		for step := 1; step <= epochs*perEpoch; step++ {
			curves := logged(floor, perEpoch, step)
			if pruner.Prune(study, prune.Step{Point: middle, Metric: "loss", Curves: curves}) != nil {
				return step
			}
		}
		return 0
	}
	if step := firstStop(0.9, 50); step != 0 {
		t.Errorf("the best run is stopped at its report %d of 500", step)
	}
	if step := firstStop(9, 50); step <= 50 || step > 150 {
		t.Errorf("the worst run is stopped at its report %d, and not soon after the others have two values", step)
	}
}
