// Package simplify finds the fewest changes from the defaults that keep a recommendation's gain.
//
// All of it is a function of a snapshot. [NewPlan] chooses where to start, and in which order to test. [Plan.Next]
// replays the search on the results so far, up to the first run that it lacks. So there is no state to lose.
package simplify

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// KeptShare is how much of the gain a simpler setting must keep.
const KeptShare = 0.98

// ErrUnrepeatable reports a recommendation that fails when it is run again.
var ErrUnrepeatable = errors.New("most of its fresh runs have failed")

// A Change is a parameter that does not have its default.
type Change struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
	// Default is nil for a parameter that has none, and is active only through another change.
	Default any `json:"default"`
}

// A Finding is the simplest trial that is known to keep the gain.
type Finding struct {
	// Trial is its number, and Changes are in the order of the parameters.
	Trial   int      `json:"-"`
	Changes []Change `json:"changes"`
	// From is the trial that the search started from, which has FromChanges changes.
	From        int `json:"from"`
	FromChanges int `json:"from_changes"`
	// Kept is the share of the gain that is kept. It is nil if there is no gain over the defaults to measure by:
	// then either they are the finding, or they fail or break a constraint.
	Kept *float64 `json:"kept,omitempty"`
	// Noisy tells that settings were compared by several runs. A loss under Resolution may then have gone unseen.
	Noisy      bool    `json:"noisy"`
	Resolution float64 `json:"resolution,omitzero"`
	// Trials counts those of the search, and Failed those among them that failed.
	Trials int `json:"trials"`
	Failed int `json:"failed,omitzero"`
}

// A Step is where a search stands.
type Step struct {
	// Run is the setting to run next, or nil if the search has ended.
	Run space.Point
	// Finding is final once Run is nil.
	Finding
}

// Found returns what a search has found, if it has ended and nothing that it rests on has changed since.
func Found(study *history.Snapshot) (Finding, bool) {
	plan, exists := Stored(study)
	if !exists {
		return Finding{}, false
	}
	step, err := plan.Next(study)
	return step.Finding, err == nil && step.Run == nil
}

// Contenders numbers the trials that a search has found, or may yet find. Under noise, it chooses among a setting's
// trials only after the last of them.
func Contenders(study *history.Snapshot) []int {
	plan, exists := Stored(study)
	if !exists {
		return nil
	}
	step, _ := plan.Next(study)
	numbers := []int{step.Trial}
	for _, t := range study.Trials[plan.After:] {
		if step.Noisy && step.Run != nil && t.Origin == history.FromSimplify {
			numbers = append(numbers, t.Number)
		}
	}
	return numbers
}

// Next tells what to run next, or what has been found.
func (p Plan) Next(study *history.Snapshot) (Step, error) {
	start := study.Trials[p.From-1]
	s := search{changes: newChanges(study, p.Order), log: newLog(study, p.After), current: start}
	isNoisy := p.Noisy || !p.Exact && s.log.differsFrom(start)
	if isNoisy {
		s.judge = &noisyJudge{log: s.log}
	} else {
		s.judge = &exactJudge{log: s.log}
	}

	simplest, err := s.judge.begin(start)
	if err != nil {
		return Step{}, fmt.Errorf("trial %d cannot be simplified: %w", p.From, err)
	}
	s.current = simplest
	s.shrink()
	if !isNoisy {
		s.tryEarlierTrials(study)
	}

	finding := Finding{
		Trial:       s.current.Number,
		Changes:     s.changes.list(s.current.Point),
		From:        p.From,
		FromChanges: len(s.changes.list(start.Point)),
		Noisy:       isNoisy,
		Trials:      s.log.trials,
		Failed:      s.log.failed,
	}
	finding.Kept, finding.Resolution = s.judge.summary(s.current)
	return Step{Run: s.log.wanted, Finding: finding}, nil
}

// A judge tells which settings keep the gain. Where a run is lacking, it has the log note that, and says no.
type judge interface {
	// begin measures the gain of a trial. It returns that trial or, if there is no gain, one of the defaults.
	begin(start *history.Trial) (*history.Trial, error)
	// test returns a trial of a setting if that keeps the gain, and else nil. If it is the last word on a change,
	// it may take more runs.
	test(setting space.Point, isLastWord bool) *history.Trial
	// summary gives a Finding's Kept and Resolution.
	summary(found *history.Trial) (kept *float64, resolution float64)
}

// A search takes changes back for as long as the gain stays.
type search struct {
	changes changes
	log     *log
	judge   judge
	current *history.Trial // the simplest so far
}

// mostForPairs is up to how many changes each pair of them is taken back too, which takes up to 15 settings.
const mostForPairs = 6

// shrink finds the changes that are needed, and then checks each in the company of just the others.
func (s *search) shrink() {
	source := s.current.Point
	needed(s.changes.names(source), func(names []string) bool { return s.try(source, names, false) })
	for s.dropSingles() || s.dropPair() {
		continue
	}
}

// try tests the setting that has only some of the changes of another, and moves there if it keeps the gain.
func (s *search) try(source space.Point, names []string, isLastWord bool) bool {
	if s.log.wanted != nil {
		return false
	}
	setting := s.changes.allowed(source, names)
	if s.current.IsAt(setting) {
		return true
	}
	trial := s.judge.test(setting, isLastWord)
	if trial == nil || s.log.wanted != nil {
		return false
	}
	s.current = trial
	return true
}

// drop reports whether the gain stays without some changes.
func (s *search) drop(isLastWord bool, dropped ...string) bool {
	names := s.changes.names(s.current.Point)
	rest := without(names, dropped)
	return len(rest) < len(names) && s.try(s.current.Point, rest, isLastWord)
}

// dropSingles finds the changes that were needed only to make up for others, or that noise made look needed.
func (s *search) dropSingles() (dropped bool) {
	for _, name := range slices.Backward(s.changes.names(s.current.Point)) {
		dropped = s.drop(true, name) || dropped
	}
	return dropped
}

// dropPair finds two changes of which each only makes up for the other.
func (s *search) dropPair() bool {
	names := s.changes.names(s.current.Point)
	if len(names) > mostForPairs {
		return false
	}
	for i, first := range slices.Backward(names) {
		for _, second := range slices.Backward(names[:i]) {
			if s.drop(false, first, second) {
				return true
			}
		}
	}
	return false
}

// tryEarlierTrials goes on from any trial that keeps the gain with fewer changes, which may be other ones.
func (s *search) tryEarlierTrials(study *history.Snapshot) {
	for i, t := range study.Trials {
		if s.log.wanted != nil || !study.Observations[i].Eligible() {
			continue
		}
		isSimpler := len(s.changes.list(t.Point)) < len(s.changes.list(s.current.Point))
		if isSimpler && s.try(t.Point, s.changes.names(t.Point), false) {
			s.shrink()
		}
	}
}
