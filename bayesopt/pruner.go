package bayesopt

import (
	"errors"

	"github.com/tune/tune/bayesopt/prune"
)

// A Pruner ends runs that are not worth finishing. Package prune has the one that EarlyStopping selects.
type Pruner interface {
	// Prune is asked at each reported step, concurrently if runs are. It returns nil for the run to go on, and
	// ErrStopped to stop it early. Any other error fails the trial. With repeats, only the first run is judged.
	//
	// The snapshot has every result that the study has seen. So that steps cost little, it stays the same
	// until a result changes, and may lag in the trials that are still under way.
	Prune(study *Snapshot, step Step) error
}

// A Step is a run that has just reported a value.
type Step = prune.Step

var (
	// ErrStopped is what Report returns when a trial has fallen behind. The objective returns any error of Report's.
	ErrStopped = prune.ErrStopped
	// ErrDiverged is what Report returns, under EarlyStopping, when an objective has not been finite for half of
	// its steps.
	ErrDiverged = prune.ErrDiverged
	// ErrStoppingMatch reports that a study has both a value to match and EarlyStopping.
	ErrStoppingMatch = errors.New("early stopping cannot be used with match: " +
		"a curve that is far from the value, or has passed it, may still end there")
)

// EarlyStopping ends trials whose learning curves leave them little chance, by the model of [prune.Predictive].
type EarlyStopping struct {
	// Grace is the number of steps that every trial may take or, with ReportAt, the position that it may get to.
	// The default is a fiftieth of a whole run.
	Grace int `json:"grace,omitzero"`
}

// pruner is the one that the options select, or nil.
func (o Options) pruner() Pruner {
	if o.EarlyStopping != nil {
		return &prune.Predictive{Grace: o.EarlyStopping.Grace}
	}
	return o.Pruner
}

// judge asks the pruner whether a run goes on, for each of its curves that has grown. The study is not locked
// meanwhile, so a pruner may take its time.
func (s *Study) judge(t Trial, grown []string) error {
	if s.pruner == nil || t.Origin == FromSimplify {
		return nil
	}
	results := read(s.replica, (*ledger).snapshotOfResults).InContextOf(t.Point)
	for _, metric := range grown {
		step := Step{Trial: t.Number, Point: t.Point, Metric: metric, Curves: t.Curves}
		if verdict := s.pruner.Prune(results, step); verdict != nil {
			return verdict
		}
	}
	return nil
}
