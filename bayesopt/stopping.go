package bayesopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
)

// EarlyStopping ends trials whose learning curves fall behind. A trial is judged when its grace ends,
// and again each time that its steps have doubled. It goes on if its best value so far is among the best
// third of the trials that came that far. With several objectives it must be behind in all.
type EarlyStopping struct {
	// Grace is the number of steps that every trial may take. The default is an eighth of a whole run.
	Grace int `json:"grace,omitzero"`
}

// ErrStopped is what Report returns when a trial should end. The objective then returns it.
var ErrStopped = errors.New("stopped early")

// Report adds a step to the learning curve of the first objective. ctx is the one that
// Optimize or Minimize gave the objective; with any other, Report does nothing.
func Report(ctx context.Context, value float64) error { return ReportMetric(ctx, "", value) }

// ReportMetric is Report for any metric.
func ReportMetric(ctx context.Context, metric string, value float64) error {
	if w, ok := ctx.Value(watcherKey{}).(*watcher); ok {
		return w.report(cmp.Or(metric, w.definition.Objectives[0].Name), value)
	}
	return nil
}

// Report adds a step to the learning curve of a pending trial's first objective. If it returns
// ErrStopped, the trial has been recorded as stopped.
func (s *Study) Report(ctx context.Context, number int, value float64) error {
	var verdict error
	_, err := s.change(ctx, number, func(t *Trial) (bool, error) {
		if t.State != Pending {
			return false, fmt.Errorf("trial %d is %s, and not pending", number, t.State)
		}
		name, curve := t.objective, t.Curves[t.objective].clone()
		t.Curves = merged(t.Curves, map[string]Curve{name: curve.extend(curve.length()+1, value)})
		if verdict = s.judge(t.Curves, name, s.grace()); verdict == nil {
			return true, nil
		}
		return s.record(t, Result{Metrics: lastValues(t.Curves), Err: verdict}, false)
	})
	return cmp.Or(err, verdict)
}

type watcherKey struct{}

// A watcher gathers the curves of one run.
type watcher struct {
	*Study
	grace int // 0 if the run may not be stopped

	guard   sync.Mutex
	tracks  []track
	verdict error
	done    bool
}

type track struct {
	metric string
	steps  int
	curve  Curve
}

func (s *Study) newWatcher(stoppable bool) *watcher {
	w := &watcher{Study: s}
	if stoppable {
		s.mu.Lock()
		defer s.mu.Unlock()
		w.grace = s.grace()
	}
	return w
}

func (w *watcher) report(metric string, value float64) error {
	w.guard.Lock()
	defer w.guard.Unlock()
	if w.done || w.verdict != nil {
		return w.verdict
	}
	i := 0
	for i < len(w.tracks) && w.tracks[i].metric != metric {
		i++
	}
	if i == len(w.tracks) {
		w.tracks = append(w.tracks, track{metric: metric})
	}
	t := &w.tracks[i]
	t.steps++
	if t.curve = t.curve.extend(t.steps, value); isRung(t.steps, w.grace) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.verdict = w.judge(w.curves(), metric, w.grace)
	}
	return w.verdict
}

// curves leaves out metrics that came only once.
func (w *watcher) curves() map[string]Curve {
	curves := map[string]Curve{}
	for _, t := range w.tracks {
		if t.curve.length() > 1 {
			curves[t.metric] = t.curve
		}
	}
	return curves
}

// complete ends the watch. A stopped run gets the last values of its curves.
func (w *watcher) complete(result *Result) {
	w.guard.Lock()
	defer w.guard.Unlock()
	if w.done = true; w.verdict != nil && result.Err != nil {
		result.Err, result.Metrics = w.verdict, merged(lastValues(w.curves()), result.Metrics)
	}
}

func lastValues(curves map[string]Curve) Metrics {
	last := Metrics{}
	for name, curve := range curves {
		if n := len(curve.Values); n > 0 {
			last[name] = curve.Values[n-1]
		}
	}
	return last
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
