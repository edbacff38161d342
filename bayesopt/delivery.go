package bayesopt

import (
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/history"
)

// A delivery is what a worker has measured, on its way to the store.
type delivery struct {
	Number int `json:"number"`
	Outcome
	// Seed tells the trial from that of another study, Nonce names the worker, and Setup is the worker's.
	Seed  int    `json:"seed"`
	Nonce uint64 `json:"nonce,string"`
	Setup string `json:"setup,omitempty"`
	// Revision is the worker's latest. By it, the store tells whether the study has been deleted since.
	Revision int64 `json:"revision,omitzero"`

	Repeats []Metrics         `json:"repeats,omitempty"`
	Round   history.Round     `json:"round,omitzero"`
	Curves  map[string]Curve  `json:"curves,omitempty"`
	Units   map[string]string `json:"units,omitempty"`
	// Partial tells that further runs are to come.
	Partial bool `json:"partial,omitzero"`
}

// newDelivery starts from the runs that a reserved trial has finished before.
func newDelivery(t Trial, holder leaseholder) delivery {
	d := delivery{Number: t.Number, Seed: t.Seed, Nonce: holder.nonce, Setup: t.Setup}
	if t.HasRuns() {
		d.Round = t.Round
		d.Repeats = t.Repeats
		d.Curves = t.Curves
	}
	return d
}

// applyTo puts the result into its trial, and reports whether that changed anything. If the worker was silent
// for longer than its lease, another may have taken the trial. Then the first success that compares with the
// others counts, and every other outcome is kept among the trial's changes.
func (d delivery) applyTo(l *ledger, t *Trial) bool {
	d.Point = remeasure(d.Point, remeasurings(l.schema.Definition, *l.stored)) // it may have changed meanwhile
	holds := isLeasedTo(t, d.Nonce)
	if d.Partial {
		if holds && agreeUnits(l, t, d.Units) {
			t.Repeats = d.Repeats
			t.Round = d.Round
			t.Curves = d.Curves
			excuseInterruptions(t)
		}
		return holds
	}
	if !holds && d.isOnRecord(l.schema, t) {
		return false
	}
	firstSuccess := d.State == Complete && t.State != Complete && d.Setup == l.stored.Setup
	if !holds && !firstSuccess {
		t.Changes = append(t.Changes, Change{Time: l.now, Cause: "came late", Outcome: d.Outcome})
		return true
	}
	if !agreeUnits(l, t, d.Units) {
		t.Changes = append(t.Changes, Change{Time: l.now, Cause: "measured in another unit", Outcome: d.Outcome})
		if holds {
			t.Interrupt("it was measured in another unit than the other trials")
		}
		return true
	}
	if t.State.Finished() {
		t.Keep("replaced by a late result", l.now)
	}
	t.Repeats = d.Repeats
	t.Curves = d.Curves
	t.Setup = d.Setup
	finish(l, t, d.Outcome)
	return true
}

// isOnRecord reports whether a trial has or has had the outcome, as when a result is delivered twice.
func (d delivery) isOnRecord(s *schema, t *Trial) bool {
	point := s.encoding.Typed(d.Point)
	same := func(o Outcome) bool {
		return o.State == d.State && maps.Equal(o.Metrics, d.Metrics) && maps.Equal(s.encoding.Typed(o.Point), point)
	}
	return same(t.Outcome) || slices.ContainsFunc(t.Changes, func(c Change) bool { return same(c.Outcome) })
}
