package prune

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tune/tune/bayesopt/history"
)

// Predictive stops a run when its chance of mattering is not worth the rest of its steps. It predicts where the run
// will end from its level, its pace and its setting, by what other runs went on to gain from the same share of their
// way. A run matters if no complete trial is as good in all the objectives, so the leader is never stopped.
//
// Runs may report at different rates, and a parameter may set their length. None is stopped before two are complete.
//
// The zero value is ready for use, also by several goroutines.
type Predictive struct {
	// Grace is the position that every trial may get to. The default is a fiftieth of the trial's way.
	Grace int

	// Gathering the peers goes through all the trials, so it is done once for a snapshot.
	mu       sync.Mutex
	gathered *history.Snapshot
	peers    []peers // by objective
}

const (
	// leastChance is the chance of mattering that is worth a whole run. A shorter rest needs less, in proportion.
	leastChance = 0.3
	// earlyShare is the start of the way, in which less is needed too: a few more steps cost little and tell much.
	earlyShare = 0.15
	// graceDivisor makes the default grace a fiftieth of the way. Past that, the model's doubt protects a run.
	graceDivisor = 50
	// rungGrowth has a run judged each time that its steps have grown by a quarter. A look at each of
	// many steps would cost time, and give noise as many chances to end a good run.
	rungGrowth = 4
	// lastJudged is the share of the way after which a result is worth the rest.
	lastJudged = 0.75
	// divergedDivisor lets a run report values that are not finite for a tenth of its way, if no grace is given.
	divergedDivisor = 10
)

// Prune returns nil if a run should go on, and else ErrStopped or ErrDiverged.
func (m *Predictive) Prune(study *history.Snapshot, step Step) error {
	objectives := study.Definition.Objectives
	grown := slices.IndexFunc(objectives, func(o history.Objective) bool { return o.Name == step.Metric })
	if grown < 0 {
		return nil
	}
	all := m.peersIn(study)
	lengths := all[grown].lengths
	length := lengths.of(step.Point)
	curve := step.Curve()
	if curve.Diverged >= curve.Length() && isRung(curve.Reported(), m.graceSteps(curve, length/divergedDivisor)) {
		return fmt.Errorf("%s %w since step %d", step.Metric, ErrDiverged, curve.Length()+1)
	}
	share := curve.End() / length
	if !isRung(curve.Reported(), m.graceSteps(curve, length/graceDivisor)) || share > lastJudged {
		return nil
	}
	predictions, ok := predictAll(study, all, step)
	rest := (length - curve.End()) / lengths.typical
	needed := leastChance * min(rest, 1) * min(max(share, 1.0/graceDivisor)/earlyShare, 1)
	if !ok || chanceOfMattering(study, predictions) >= needed {
		return nil
	}
	return fmt.Errorf("%w at step %.10g", ErrStopped, curve.End())
}

func (m *Predictive) peersIn(study *history.Snapshot) []peers {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.gathered != study {
		m.gathered = study
		m.peers = nil
		for _, objective := range study.Definition.Objectives {
			m.peers = append(m.peers, peersIn(study, objective))
		}
	}
	return m.peers
}

// graceSteps is how many steps a run takes to get to its grace, or 0 while that is not known.
func (m *Predictive) graceSteps(curve history.Curve, byDefault float64) int {
	grace := cmp.Or(float64(m.Grace), byDefault)
	if math.IsNaN(grace) {
		return 0
	}
	return curve.StepsTo(grace)
}

// isRung reports whether a run is judged at a step. The first is the step after its grace, if that is known.
func isRung(step, grace int) bool {
	if grace <= 0 {
		return false
	}
	rung := grace + 1
	for rung < step {
		rung += max(rung/rungGrowth, 1)
	}
	return rung == step
}

// predictAll predicts each objective of a run. It reports false unless all have come as far, and can be predicted.
func predictAll(study *history.Snapshot, all []peers, step Step) ([]prediction, bool) {
	x := study.Encoding.Encode(step.Point)
	predictions := make([]prediction, len(all))
	for i, p := range all {
		curve := step.Curves[study.Definition.Objectives[i].Name]
		o, ok := p.predict(run{x: x, curve: curve, length: p.lengths.of(step.Point)})
		if !ok || curve.End() < step.Curve().End() {
			return nil, false
		}
		predictions[i] = o
	}
	return predictions, true
}

// chanceOfMattering is the probability that a run beats its strongest rival in some objective.
// A trial that breaks a constraint is no rival.
func chanceOfMattering(study *history.Snapshot, predictions []prediction) float64 {
	least := 1.0
	for _, rival := range study.Observations {
		if !rival.Eligible() {
			continue
		}
		dominated := 1.0
		for i, o := range predictions {
			dominated *= 1 - o.chanceBelow(rival.Outcomes[i])
		}
		least = min(least, 1-dominated)
	}
	return least
}
