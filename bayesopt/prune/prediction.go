package prune

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A prediction is where a run may end: at its level, less a gain that is log-normal.
type prediction struct {
	level   float64
	logGain distuv.Normal
	// trust is under 1 if the model would have given even the best run less than an even chance to end as it did.
	// A small chance then says little against a run, as in a warm-up, where a new one would look no better.
	trust float64
	// certain tells that the level is where the run ends.
	certain bool
}

// chanceBelow is the probability that the run ends below a value, raised as far as the model is in doubt.
func (p prediction) chanceBelow(value float64) float64 {
	switch {
	case p.certain && p.level >= value:
		return 0
	case p.level <= value:
		return 1
	}
	return min(p.logGain.Survival(math.Log(p.level-value))/p.trust, 1)
}

// An example is a run at the share of its way that is being judged.
type example struct {
	standing
	x       []float64
	gain    float64 // from there to its end
	stopped bool
}

const (
	// mostExamples of the complete runs, and as many stopped ones, bound the time of a prediction.
	mostExamples = 24
	// leastFurther is how many times as far a stopped run must have gone, for its forecast to be mostly measured.
	// Without such runs, the model would see only those that did well.
	leastFurther = 4
	// stillShare is the share of the other runs' gains that even one which stands still is expected to reach.
	// While all stand still, as in a warm-up, their paces then look alike, and none is stopped for its pace.
	stillShare = 0.05
	// leastYield keeps the logarithm of a yield, or of a room, finite.
	leastYield = 0.05
	// leastTrust lets hopeless runs be stopped even after the best one came as a surprise.
	leastTrust = 0.25
)

// predict predicts a run's gain. Its reach is what it would gain if each doubling of its way brought as much as the
// last, and its yield is the gain over that reach. The other runs teach what yield to expect.
// It reports false if there is too little to go by.
func (p peers) predict(r run) (prediction, bool) {
	if result, ok := p.twinsResult(r); ok {
		return prediction{level: result, certain: true}, true
	}
	share := r.curve.End() / r.length
	own, ok := p.standingAt(r.curve, r.curve.End())
	if !ok || !(share > 0 && share < 1) || math.IsInf(p.best, 1) {
		return prediction{}, false
	}
	examples := p.examplesAt(share)
	if len(examples) < leastComplete {
		return prediction{}, false
	}
	const leastReach = 1e-300 // where all curves are flat
	still := max(stillShare*p.usualGain(examples), leastReach)
	inputOf := func(s standing, x []float64) input {
		reach := still - s.pace*math.Log2(share)
		gap := max(s.level-p.best, 0)
		room := min(gap/reach+leastYield, 1)
		return input{x: x, logReach: math.Log(reach), logNeed: math.Log(gap + reach), logRoom: math.Log(room)}
	}
	inputs := make([]input, len(examples))
	logYields := make([]float64, len(examples))
	for i, e := range examples {
		inputs[i] = inputOf(e.standing, e.x)
		logYields[i] = math.Log(e.gain/math.Exp(inputs[i].logReach) + leastYield)
	}
	model, ok := fitYields(inputs, logYields)
	if !ok {
		return prediction{}, false
	}
	winner := slices.MinFunc(examples, func(a, b example) int { return cmp.Compare(a.level-a.gain, b.level-b.gain) })
	foreseen := model.logGain(inputOf(winner.standing, winner.x)).Survival(math.Log(winner.gain))
	trust := min(max(2*foreseen, leastTrust), 1)
	return prediction{level: own.level, logGain: model.logGain(inputOf(own, r.x)), trust: trust}, true
}

// examplesAt gathers the latest runs that have gone to their end, or well past a share of their way.
func (p peers) examplesAt(share float64) []example {
	var examples []example
	taken := map[bool]int{} // by whether they were stopped
	for _, r := range p.runs {
		position := share * r.length
		stoppedTooSoon := r.stopped && r.curve.End() < leastFurther*position
		if stoppedTooSoon || taken[r.stopped] == mostExamples {
			continue
		}
		if s, ok := p.standingAt(r.curve, position); ok {
			gain := max(s.level-r.result, 0)
			examples = append(examples, example{standing: s, x: r.x, gain: gain, stopped: r.stopped})
			taken[r.stopped]++
		}
	}
	return examples
}

// usualGain is the mean of the examples, or that of the best run if it is more.
func (p peers) usualGain(examples []example) float64 {
	var mean, ofBest float64
	for _, e := range examples {
		mean += e.gain / float64(len(examples))
		if e.gain >= e.level-p.best {
			ofBest = max(ofBest, e.gain)
		}
	}
	return max(mean, ofBest)
}
