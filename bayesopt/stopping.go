package bayesopt

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// EarlyStopping ends trials whose learning curves fall behind. A trial is judged when its grace ends, and again each
// time that its steps have grown by a third. It goes on if its best value so far is among the best third of the trials
// that came that far, or if at its present pace it would end as the best. With several objectives it must be behind in all.
// No trial is stopped in its last quarter, or where a parameter sets the number of steps.
type EarlyStopping struct {
	// Grace is the number of steps that every trial may take. The default is a tenth of a whole run.
	Grace int `json:"grace,omitzero"`
}

// isRung reports whether a trial is judged at a step. The first is the step after its grace.
func isRung(step, grace int) bool {
	rung := grace + 1
	for grace > 0 && rung < step {
		rung += (rung + 2) / 3
	}
	return grace > 0 && rung == step
}

// wholeRun is the median number of steps of the complete trials, or 0 while there are too few to judge by.
func (s *Study) wholeRun() int {
	var lengths []int
	for _, t := range s.trials {
		if n := t.Curves[t.objective].length(); t.State == Complete && !t.Excluded && n > 0 {
			lengths = append(lengths, n)
		}
	}
	if slices.Sort(lengths); len(lengths) < 2 {
		return 0
	}
	return lengths[len(lengths)/2]
}

func (s *Study) grace() int {
	if s.options.EarlyStopping == nil {
		return 0
	}
	return cmp.Or(s.options.EarlyStopping.Grace, (s.wholeRun()+9)/10)
}

// judge returns an error if a run should stop, now that a metric's curve has grown.
func (s *Study) judge(curves map[string]Curve, metric string, grace int) error {
	step := curves[metric].length()
	nearEnd := func() bool { return 4*step > 3*s.wholeRun() } // the result is then worth the rest
	if !isRung(step, grace) || nearEnd() || slices.ContainsFunc(s.definition.Params, s.setsLength) {
		return nil
	}
	for _, objective := range s.definition.Objectives {
		if r := s.race(objective); !r.behind(curves[objective.Name], step) || r.pace(curves[objective.Name], step) <= r.best {
			return nil
		}
	}
	return fmt.Errorf("%w at step %d", ErrStopped, step)
}

// setsLength reports whether the complete runs were as long as a parameter said, as with a number of
// epochs. A long run then looks behind at every step, so the curves do not compare.
func (s *Study) setsLength(spec Spec) bool {
	var firstSteps, firstValue float64
	varies := false
	for _, t := range s.trials {
		value, isNumber := number(t.Point[spec.Name])
		steps := float64(t.Curves[t.objective].length())
		if t.State != Complete || t.Excluded || steps == 0 {
			continue
		}
		if firstSteps == 0 {
			firstSteps, firstValue = steps, value
		}
		// Either run may have printed one more line, as for its start.
		if times := value / firstValue; !isNumber || !(math.Abs(steps-times*firstSteps) <= 1+times) {
			return false
		}
		varies = varies || math.Abs(steps-firstSteps) > 2
	}
	return varies
}

// forecast guesses where a stopped trial would have ended.
func (s *Study) forecast(t *Trial) {
	t.Forecast = Metrics{}
	for _, objective := range s.definition.Objectives {
		if guess := s.race(objective).forecast(t.Curves[objective.Name]); finite(guess) {
			t.Forecast[objective.Name] = objective.Sign() * guess
		}
	}
}

// A race is what a run is measured against in one objective. Its values are to minimize.
type race struct {
	sign   float64
	steps  int // of a whole run
	rivals []rival
	// best is the best result, and limit a value that curves approach and never reach.
	best, limit float64
}

// A rival's result is NaN if it was stopped.
type rival struct {
	Curve
	result float64
}

func (s *Study) race(objective Objective) race {
	r := race{sign: objective.Sign(), steps: s.wholeRun(), best: math.Inf(1)}
	for i, t := range s.trials {
		curve := t.Curves[objective.Name]
		// A fast learner that breaks a constraint is no measure for one that may keep it.
		if t.State == Stopped && !t.Excluded {
			r.rivals = append(r.rivals, rival{curve, math.NaN()})
		} else if s.history[i].Eligible(len(s.definition.Objectives)) && curve.length() > 0 {
			result := r.sign * t.Metrics[objective.Name]
			if r.rivals = append(r.rivals, rival{curve, result}); result < r.best {
				r.best, r.limit = result, limit(curve, r.sign)
			}
		}
	}
	return r
}

// limit is zero for a positive loss. Otherwise it lies past a whole run's end, by what all but its first eighth gained.
func limit(c Curve, sign float64) float64 {
	early, _ := c.lowest(max(c.length()/8, c.Steps[0]), sign)
	late, _ := c.lowest(c.length(), sign)
	if late > 0 {
		return 0
	}
	return late - (early - late)
}

// behind reports whether a curve is outside the best third of those that came as far.
func (r race) behind(c Curve, step int) bool {
	own, reached := c.lowest(step, r.sign)
	peers, ahead := 0, 0
	for _, other := range r.rivals {
		if value, ok := other.lowest(step, r.sign); ok {
			if peers++; value < own {
				ahead++
			}
		}
	}
	return reached && peers >= 2 && ahead > peers/3
}

// pace is where a curve ends if each doubling of its steps closes the same share of its gap to the limit as did the last.
func (r race) pace(c Curve, step int) float64 {
	now, _ := c.lowest(step, r.sign)
	before, ok := c.lowest(step/2, r.sign)
	if !ok || now <= r.limit || step >= r.steps {
		return now
	}
	doublings := math.Log(float64(r.steps)/float64(step)) / math.Log(float64(step)/float64(step/2))
	return r.limit + (now-r.limit)*math.Pow((now-r.limit)/(before-r.limit), doublings)
}

// forecast is midway between a curve's own pace and the gain of the complete trial that was most like it.
// A run that was judged to be behind stays behind, or the search would go back to it.
func (r race) forecast(c Curve) float64 {
	now, ok := c.lowest(c.length(), r.sign)
	if !ok {
		return math.NaN()
	}
	alike, nearest := now, math.Inf(1)
	for _, other := range r.rivals {
		then, reached := other.lowest(c.length(), r.sign)
		if gap := math.Abs(now - then); reached && finite(other.result) && gap < nearest {
			alike, nearest = other.result+now-then, gap
		}
	}
	return max((alike+r.pace(c, c.length()))/2, 0.7*min(r.best, now)+0.3*now)
}
