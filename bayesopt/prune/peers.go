package prune

import (
	"math"

	"github.com/tune/tune/bayesopt/history"
)

// peers are the trials that a run is compared with in one objective. All values here are to minimize.
type peers struct {
	sign     float64 // turns the metric into such a value
	wholeRun float64 // the position where a run ends
	trials   []peer
	// best is the best result, and asymptote a value that curves approach and never reach.
	best, asymptote float64
}

type peer struct {
	curve   history.Curve
	stopped bool
	result  float64 // unless it was stopped
}

func peersIn(study *history.Snapshot, objective history.Objective, wholeRun float64) peers {
	p := peers{sign: objective.Sign(), wholeRun: wholeRun, best: math.Inf(1)}
	for i, t := range study.Trials {
		curve := t.Curves[objective.Name]
		if t.State == history.Stopped && !t.Excluded {
			p.trials = append(p.trials, peer{curve: curve, stopped: true})
			continue
		}
		// A fast learner that breaks a constraint is no measure for one that may keep it.
		if !study.Observations[i].Eligible() || curve.Length() == 0 {
			continue
		}
		result := p.sign * t.Metrics[objective.Name]
		p.trials = append(p.trials, peer{curve: curve, result: result})
		if result < p.best {
			p.best = result
			p.asymptote = asymptote(curve, p.sign)
		}
	}
	return p
}

// lowestAt is the best value of a peer up to a position, and whether its curve spans that.
func (p peers) lowestAt(other peer, position float64) (float64, bool) {
	return other.curve.Lowest(other.curve.StepAt(position), p.sign)
}

// outrun reports whether a curve has got to a position, is behind at its end, and is not on course to end as the best.
func (p peers) outrun(curve history.Curve, position float64) bool {
	if curve.Length() == 0 || curve.End() < position || !p.behind(curve) {
		return false
	}
	catchesUp := p.extrapolate(curve) <= p.best
	return !catchesUp
}

// behind reports whether a curve is outside the best third of those that came as far.
func (p peers) behind(curve history.Curve) bool {
	own, _ := curve.Lowest(curve.Length(), p.sign)
	var asFar, ahead int
	for _, other := range p.trials {
		value, reached := p.lowestAt(other, curve.End())
		if !reached {
			continue
		}
		asFar++
		if value < own {
			ahead++
		}
	}
	return asFar >= leastPeers && ahead > asFar/reductionFactor
}
