package bayesopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// An importer turns entries into the trials that they add to a ledger or change in it.
type importer struct {
	ledger  *ledger
	count   int
	entryAt func(index int) Entry

	stored  *resultIndex
	entryOf map[int]int   // the index of the entry for a trial, by its number
	changed map[int]Trial // by number
	added   []Trial
}

func newImporter(l *ledger, count int, entryAt func(index int) Entry) *importer {
	return &importer{
		ledger:  l,
		count:   count,
		entryAt: entryAt,
		stored:  newResultIndex(l),
		entryOf: map[int]int{},
		changed: map[int]Trial{},
	}
}

// trials lists what the entries have made, in order of number.
func (im *importer) trials() []Trial {
	byNumber := func(a, b Trial) int { return cmp.Compare(a.Number, b.Number) }
	changed := slices.SortedFunc(maps.Values(im.changed), byNumber)
	return slices.Insert(im.added, 0, changed...) // in place, as the added ones may be many
}

func (im *importer) enter(index int) error {
	entry := im.entryAt(index)
	if entry.Number == 0 {
		return im.add(entry, im.count-index)
	}
	earlier, twice := im.entryOf[entry.Number]
	if twice && fmt.Sprint(im.entryAt(earlier)) != fmt.Sprint(entry) {
		return fmt.Errorf("trial %d comes twice, with other values: leave the number out of a repeat", entry.Number)
	}
	im.entryOf[entry.Number] = index
	return im.tell(entry)
}

// add makes a trial of an earlier result, unless one holds it already. remaining counts the entries from this one on.
func (im *importer) add(entry Entry, remaining int) error {
	outcome, err := im.ledger.schema.outcome(nil, entry.Result)
	if err != nil {
		return err
	}
	if number, held := im.stored.take(outcome, entry.RunID); held {
		im.supplement(im.ledger.trials[number-1], outcome)
		return nil
	}
	number := im.ledger.nextNumber() + len(im.added)
	im.added = slices.Grow(im.added, remaining) // once: growing by steps would hold two copies
	t := addedTrial(im.ledger, number, outcome)
	t.RunID = entry.RunID
	im.added = append(im.added, t)
	return nil
}

// tell gives an entry's result to its trial.
func (im *importer) tell(entry Entry) error {
	current, err := im.ledger.find(entry.Number)
	if err != nil {
		return err
	}
	outcome, err := im.ledger.schema.outcome(current.Point, entry.Result)
	if err == nil && im.isKnown(current, outcome, entry.Amend) { // an error comes again below
		im.supplement(current, outcome)
		return nil
	}
	apply := record
	if entry.Amend {
		apply = amend
	}
	t := current.Clone()
	changed, err := apply(im.ledger, &t, entry.Result)
	if changed {
		im.changed[t.Number] = t
	}
	return err
}

// isKnown reports whether an outcome is no news to a trial.
func (im *importer) isKnown(t *Trial, outcome Outcome, amends bool) bool {
	if sameResult(im.ledger.schema, t.Outcome, outcome) {
		return !amends // an amendment may correct the further metrics
	}
	// A row that a correction has outdated must not undo it.
	return slices.ContainsFunc(t.Changes, func(c Change) bool {
		return sameResult(im.ledger.schema, c.Outcome, outcome)
	})
}

// supplement gives a trial the needed metrics that it lacks and an outcome has, as after a constraint was added.
func (im *importer) supplement(current *Trial, outcome Outcome) {
	if current.State != Complete || outcome.State != Complete || im.ledger.schema.Measured(*current) {
		return
	}
	t := current.Clone()
	t.Metrics = merged(outcome.Metrics, t.Metrics)
	im.changed[t.Number] = t
}

// sameResult compares the setting, the state, and the metrics that the search uses and the stored outcome has.
// So a further column does not make a result new.
func sameResult(s *schema, stored, outcome Outcome) bool {
	if stored.State != outcome.State || !maps.Equal(s.encoding.Typed(stored.Point), outcome.Point) {
		return false
	}
	if stored.State != Complete {
		return true
	}
	shared := comparedMetrics(s.required, stored)
	differs := func(name string) bool { return stored.Metrics[name] != outcome.Metrics[name] }
	return len(shared) > 0 && !slices.ContainsFunc(shared, differs)
}

// comparedMetrics lists those of the needed metrics by which a stored outcome is told from others.
func comparedMetrics(needed []string, stored Outcome) []string {
	if stored.State != Complete {
		return nil
	}
	var names []string
	for _, name := range needed {
		if _, has := stored.Metrics[name]; has {
			names = append(names, name)
		}
	}
	return names
}
