package prune

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// SuccessiveHalving is asynchronous successive halving (Li et al., 2020, "A System for Massively Parallel
// Hyperparameter Tuning"), with an extrapolation of the learning curve that spares slow starters.
//
// A run is judged at rungs: when its grace ends, and each time that its steps have grown by a third. It goes on if its
// best value so far is among the best third of the trials that came that far, or if at its present pace it would end
// as the best. With several objectives it must be behind in all. No run is stopped in its last quarter, or where a
// parameter sets the number of steps.
//
// Runs are compared at the same position of their curves' axis, so they may report at different rates.
//
// The zero value is ready for use, also by several goroutines.
type SuccessiveHalving struct {
	// Grace is the position that every trial may get to. The default is a tenth of a whole run.
	Grace int

	// Each step needs the length of a whole run, and finding that goes through all the trials.
	mu       sync.Mutex
	measured *history.Snapshot
	length   float64
}

const (
	// reductionFactor is the paper's η: one run in so many goes on from a rung by its rank.
	reductionFactor = 3
	// rungGrowth puts each rung a third past the last. The paper's are η times apart, which would let a run
	// that is spared at one rung go on for long.
	rungGrowth = 3
	// graceDivisor makes the default grace a tenth of a whole run. The first steps say little of the last.
	graceDivisor = 10
	// lastJudged is the share of a whole run after which a result is worth the rest.
	lastJudged = 0.75
	// leastPeers is the fewest trials that a run can be compared with.
	leastPeers = 2
)

// Prune returns nil if a run should go on, and else ErrStopped or ErrDiverged.
func (h *SuccessiveHalving) Prune(study *history.Snapshot, step Step) error {
	wholeRun := h.wholeRun(study)
	curve := step.Curve()
	grace := curve.StepsTo(cmp.Or(float64(h.Grace), wholeRun/graceDivisor))
	if !isRung(curve.Reported(), grace) {
		return nil
	}
	length := curve.Length()
	if isObjective(study, step.Metric) && curve.Diverged >= length {
		return fmt.Errorf("%s %w since step %d", step.Metric, ErrDiverged, length+1)
	}
	if !isRung(length, grace) || curve.End() > lastJudged*wholeRun || parameterSetsLength(study) {
		return nil
	}
	for _, objective := range study.Definition.Objectives {
		if !peersIn(study, objective, wholeRun).outrun(step.Curves[objective.Name], curve.End()) {
			return nil
		}
	}
	return fmt.Errorf("%w at step %.10g", ErrStopped, curve.End())
}

func (h *SuccessiveHalving) wholeRun(study *history.Snapshot) float64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.measured != study {
		h.measured = study
		h.length = medianLength(study)
	}
	return h.length
}

// isRung reports whether a run is judged at a step. The first is the step after its grace, if that is known.
func isRung(step, grace int) bool {
	if grace <= 0 {
		return false
	}
	rung := grace + 1
	for rung < step {
		rung += divideUp(rung, rungGrowth)
	}
	return rung == step
}

func divideUp(a, b int) int { return (a + b - 1) / b }

func isObjective(study *history.Snapshot, metric string) bool {
	return slices.ContainsFunc(study.Definition.Objectives, func(o history.Objective) bool { return o.Name == metric })
}

// completedSteps is where a trial's curve ends if it ran to its end and counts, and else 0.
func completedSteps(t *history.Trial) float64 {
	if t.State != history.Complete || t.Excluded {
		return 0
	}
	return t.Curves[t.Objective].End()
}

// medianLength is that of the complete runs, or 0 while there are too few to judge by.
func medianLength(study *history.Snapshot) float64 {
	var lengths []float64
	for _, t := range study.Trials {
		if steps := completedSteps(t); steps > 0 {
			lengths = append(lengths, steps)
		}
	}
	if len(lengths) < leastPeers {
		return 0
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2]
}

// parameterSetsLength reports whether the complete runs were as long as a parameter said, as with a number of
// epochs. A long run then looks behind at every step, so the curves do not compare.
func parameterSetsLength(study *history.Snapshot) bool {
	return slices.ContainsFunc(study.Definition.Params, func(spec space.Spec) bool {
		return lengthIsProportional(study, spec.Name)
	})
}

// lengthIsProportional reports whether the lengths of the complete runs vary, and in proportion to a parameter.
func lengthIsProportional(study *history.Snapshot, param string) bool {
	const slack = 1 // a run may print one line more than it has steps, as for its start
	var firstSteps, firstValue float64
	varies := false
	for _, t := range study.Trials {
		steps := completedSteps(t)
		if steps == 0 {
			continue
		}
		value, isNumber := space.Number(t.Point[param])
		if firstSteps == 0 {
			firstSteps, firstValue = steps, value
		}
		ratio := value / firstValue
		fits := math.Abs(steps-ratio*firstSteps) <= slack*(1+ratio)
		if !isNumber || !fits {
			return false
		}
		if math.Abs(steps-firstSteps) > 2*slack {
			varies = true
		}
	}
	return varies
}
