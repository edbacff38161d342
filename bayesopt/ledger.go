package bayesopt

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/parallel"
)

// ErrNoTrial reports a number that no trial of the study has.
var ErrNoTrial = errors.New("there is no trial")

// A ledger is a stored study in memory. Only its replica changes it, by what the store has taken.
type ledger struct {
	name     string
	revision int64       // the latest that was seen
	now      time.Time   // the store's time then
	stored   *Definition // the latest version, which another process may have written; nil for a new study
	memo     []byte
	trials   []*Trial // each is replaced and never changed, so snapshots share them

	// schema is how this process reads the trials. It is nil until the study is open.
	schema *schema
	// These follow from the trials and the schema, and are kept so that no step has to go through them all.
	observations []*history.Observation
	tried        map[uint64]int  // how many trials have each setting, by space.Key
	unfinished   map[int]bool    // the numbers of the trials that are running or interrupted
	spent        int             // how many trials came from Optimize
	started      map[string]bool // the keys of the settings to run first that have their trials

	// Each of these is nil while it is out of date.
	cachedSnapshot, cachedResults *Snapshot
}

// apply brings the ledger to a later revision.
func (l *ledger) apply(changes Changes) error {
	if changes.Revision < l.revision {
		return fmt.Errorf("the stored study %q has gone back in time: it was replaced or deleted while in use", l.name)
	}
	if !changes.Empty() {
		l.cachedSnapshot = nil
	}
	for _, d := range changes.Definitions {
		l.stored = unabridged(d, l.stored)
	}
	if changes.Memo != nil {
		l.memo = changes.Memo
	}
	for _, t := range changes.Trials {
		next := l.nextNumber()
		if t.Number < 1 || t.Number > next {
			const damaged = "the stored study %q is damaged: it has a trial %d, and no trial %d"
			return fmt.Errorf(damaged, l.name, t.Number, next)
		}
		if t.Number == next {
			l.trials = append(l.trials, nil)
			l.observations = append(l.observations, nil)
		}
		l.replace(&t)
	}
	l.revision = changes.Revision
	l.now = changes.Now
	return nil
}

// costToObserve is a rough time for each parameter of a trial.
const costToObserve = 100 * time.Nanosecond

// adopt sets the schema, once, and reads the trials so far by it.
func (l *ledger) adopt(s *schema) {
	l.schema = s
	l.tried = make(map[uint64]int, len(l.trials))
	l.unfinished = map[int]bool{}
	l.started = map[string]bool{}

	cost := time.Duration(len(l.trials)*len(s.Params)) * costToObserve
	if s.hasGoRules() {
		cost = 0 // which keeps to one goroutine: a user's function need not be safe for more
	}
	parallel.For(len(l.trials), cost, func(i int) { l.observe(l.trials[i]) })
	for _, t := range l.trials {
		l.index(t)
	}
}

// replace puts a trial, which nothing else refers to, in the place of its number.
func (l *ledger) replace(t *Trial) {
	old := l.trials[t.Number-1]
	l.trials[t.Number-1] = t
	if l.schema == nil {
		return
	}
	if old != nil {
		l.unindex(old)
	}
	l.observe(t)
	l.index(t)
}

// observe gives a trial the schema's types, and its observation. No snapshot may have it yet.
func (l *ledger) observe(t *Trial) {
	t.Objective = l.schema.Objectives[0].Name
	t.Point = l.schema.encoding.Typed(t.Point)
	l.observations[t.Number-1] = history.Observe(t, l.schema.encoding, l.schema.outcomes)
}

// index notes what follows from an observed trial.
func (l *ledger) index(t *Trial) {
	l.tried[space.Key(l.observations[t.Number-1].X)]++
	if t.Origin == FromOptimize {
		l.spent++
	}
	if t.Start != "" {
		l.started[t.Start] = true
	}
	if t.State == Running || t.State == Interrupted {
		l.unfinished[t.Number] = true
	}
	if t.State.Finished() {
		l.cachedResults = nil
	}
}

// unindex undoes what index has noted.
func (l *ledger) unindex(t *Trial) {
	l.tried[space.Key(l.observations[t.Number-1].X)]--
	if t.Origin == FromOptimize {
		l.spent--
	}
	delete(l.unfinished, t.Number)
	if t.State.Finished() {
		l.cachedResults = nil
	}
}

// snapshot costs two slices of pointers after a change, and else nothing.
func (l *ledger) snapshot() *Snapshot {
	if l.cachedSnapshot == nil {
		l.cachedSnapshot = &Snapshot{
			Definition:   l.schema.Definition,
			Encoding:     l.schema.encoding,
			Outcomes:     l.schema.outcomes,
			Cache:        &l.schema.cache,
			Trials:       slices.Clone(l.trials),
			Observations: slices.Clone(l.observations),
			Memo:         l.memo,
		}
	}
	return l.cachedSnapshot
}

// snapshotOfResults is up to date in the finished trials. A reported step or a renewed lease does not replace it.
func (l *ledger) snapshotOfResults() *Snapshot {
	if l.cachedResults == nil {
		l.cachedResults = l.snapshot()
	}
	return l.cachedResults
}

// find returns a trial, which must not be changed.
func (l *ledger) find(number int) (*Trial, error) {
	if number < 1 || number > len(l.trials) {
		return nil, fmt.Errorf("%w %d: the study has %d", ErrNoTrial, number, len(l.trials))
	}
	return l.trials[number-1], nil
}

func (l *ledger) nextNumber() int { return len(l.trials) + 1 }

// unfinishedTrials lists those that are running or interrupted, in order.
func (l *ledger) unfinishedTrials() []*Trial {
	var trials []*Trial
	for _, number := range slices.Sorted(maps.Keys(l.unfinished)) {
		trials = append(trials, l.trials[number-1])
	}
	return trials
}

// unfinishedOf is unfinishedTrials of one origin.
func (l *ledger) unfinishedOf(origin Origin) []*Trial {
	return slices.DeleteFunc(l.unfinishedTrials(), func(t *Trial) bool { return t.Origin != origin })
}

// hasTried reports whether any trial has an encoded setting.
func (l *ledger) hasTried(setting []float64) bool { return l.tried[space.Key(setting)] > 0 }

// hasSucceeded reports whether the objective is known to work. A constraint that was added since does not undo that.
func (l *ledger) hasSucceeded() bool {
	return slices.ContainsFunc(l.trials, func(t *Trial) bool {
		lacks := func(o Objective) bool { return !t.Metrics.HasAll(o.Name) }
		return t.Origin == FromOptimize && t.State == Complete && !slices.ContainsFunc(l.schema.Objectives, lacks)
	})
}
