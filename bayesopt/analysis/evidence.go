package analysis

import (
	"slices"

	"github.com/tune/tune/bayesopt/history"
)

// A record is the latest confirmation of one setting, judged by today's constraints.
type record struct {
	history.Confirmation
	index int  // of its trial
	unfit bool // the setting's runs failed, or broke a constraint
}

func (r *record) showsGain() bool    { return !r.unfit && r.Low > 0 }
func (r *record) isRefutation() bool { return !r.unfit && r.Low <= 0 }

// evidence is what fresh runs have shown, under today's defaults and set-up.
type evidence struct {
	study   *history.Snapshot
	records []*record // of the settings other than the defaults, the oldest first
	// defaultsFault says why the defaults were unfit when they were last run. It is empty if they were not.
	defaultsFault string
	breaches      []breach
}

func gatherEvidence(study *history.Snapshot) evidence {
	var all []*record
	for i, t := range study.Trials {
		for _, c := range study.ConfirmationsOf(t) {
			all = append(all, &record{Confirmation: c, index: i, unfit: fault(study.Definition, c) != ""})
		}
	}
	slices.SortStableFunc(all, func(a, b *record) int { return a.Time.Compare(b.Time) })

	e := evidence{study: study}
	for _, r := range all {
		if !r.Failed() {
			e.noteBreaches(r)
		}
		if r.Failure == "" {
			e.defaultsFault = baselineFault(study.Definition, r.Confirmation)
		}
		if r.BaselineFailure != "" || study.Trials[r.index].IsAt(study.Encoding.Baseline()) {
			continue // it tells nothing of another setting
		}
		e.records = slices.DeleteFunc(e.records, func(older *record) bool { return older.Subject == r.Subject })
		e.records = append(e.records, r)
	}
	return e
}

// latest is the record of a trial's setting, or nil.
func (e evidence) latest(i int) *record {
	for _, r := range e.records {
		if e.study.Trials[i].IsAt(e.study.Trials[r.index].Point) {
			return r
		}
	}
	return nil
}

// bestConfirmed is the one of some trials whose gain was shown last, of those that no other's gain clearly exceeds.
// So a rounded setting takes the place of the one that it came from, if it is as good. It may be none.
func (e evidence) bestConfirmed(among []int) int {
	var shown []*record
	surestGain := 0.0
	for _, r := range e.records {
		if r.showsGain() && slices.Contains(among, r.index) {
			shown = append(shown, r)
			surestGain = max(surestGain, r.Low)
		}
	}
	for _, r := range slices.Backward(shown) {
		if r.High >= surestGain {
			return r.index
		}
	}
	return none
}
