package bayesopt

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// EarlyStopping ends trials whose learning curves fall behind. A trial is judged when its grace ends,
// and again each time that its steps have doubled. It goes on if its best value so far is among the best
// third of the trials that came that far. With several objectives it must be behind in all.
type EarlyStopping struct {
	// Grace is the number of steps that every trial may take. The default is an eighth of a whole run.
	Grace int `json:"grace,omitzero"`
}

// isRung reports whether a trial is judged at a step. The first is the step after its grace.
func isRung(step, grace int) bool {
	if grace == 0 || step%(grace+1) != 0 {
		return false
	}
	times := step / (grace + 1)
	return times&(times-1) == 0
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
	return cmp.Or(s.options.EarlyStopping.Grace, (s.wholeRun()+7)/8)
}

// judge returns an error if a run should stop, now that a metric's curve has grown.
func (s *Study) judge(curves map[string]Curve, metric string, grace int) error {
	step := curves[metric].length()
	if !isRung(step, grace) || 4*step > 3*s.wholeRun() { // so near the end, the result is worth the rest
		return nil
	}
	for _, objective := range s.definition.Objectives {
		own, reached := curves[objective.Name].lowest(step, objective.sign())
		peers, ahead := 0, 0
		for i, t := range s.trials {
			// A fast learner that breaks a constraint is no measure for one that may keep it.
			rival := t.State == Stopped && !t.Excluded || s.history[i].Eligible(len(s.definition.Objectives))
			if value, ok := t.Curves[objective.Name].lowest(step, objective.sign()); ok && rival {
				if peers++; value < own {
					ahead++
				}
			}
		}
		if !reached || peers < 2 || ahead <= peers/3 {
			return nil
		}
	}
	return fmt.Errorf("%w at step %d", ErrStopped, step)
}

// forecast guesses where a stopped trial would have ended: it gains as much as did the complete trial
// that was most like it at that step.
func (s *Study) forecast(t *Trial) {
	t.Forecast = Metrics{}
	for _, objective := range s.definition.Objectives {
		sign, curve := objective.sign(), t.Curves[objective.Name]
		own, ok := curve.lowest(curve.length(), sign)
		guess, nearest := own, math.Inf(1)
		for _, other := range s.trials {
			then, reached := other.Curves[objective.Name].lowest(curve.length(), sign)
			if gap := math.Abs(own - then); reached && other.State == Complete && !other.Excluded && gap < nearest {
				guess, nearest = sign*other.Metrics[objective.Name]+own-then, gap
			}
		}
		if ok && finite(guess) {
			t.Forecast[objective.Name] = sign * guess
		}
	}
}
