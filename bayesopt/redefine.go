package bayesopt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt/space"
)

// ErrRedefined reports that another process has changed the study's definition. Open the study again to go on.
var ErrRedefined = errors.New("another process has changed the study's definition")

// storedDefinition is the latest that a replica has seen, which may be another process's.
func storedDefinition(r *replica) *Definition {
	return read(r, func(l *ledger) *Definition { return l.stored })
}

// redefine returns the edit that makes d the study's definition, or a ConflictError.
func redefine(l *ledger, d Definition, options Options, holder leaseholder) (Edit, error) {
	edit := Edit{Definitions: []Definition{d}}
	if l.stored == nil {
		return edit, nil
	}
	versions := abridged([]Definition{*l.stored, d}, l.stored) // sources would be slow to compare
	if sameJSON(versions[0], versions[1]) {
		return Edit{}, nil
	}
	conflict := &ConflictError{Study: l.name, Differences: d.Conflicts(*l.stored), Setup: d.ChangesSetup(*l.stored)}
	if len(l.stored.Rules) > 0 && options.Rules == nil {
		const rulesLost = "it had rules, and none are given: to drop them, give an empty list"
		conflict.Differences = append(conflict.Differences, rulesLost)
	}

	// While no trial has a result or is under way there is nothing to mix, and a broken set-up must be easy to mend.
	free := !slices.ContainsFunc(l.trials, func(t *Trial) bool {
		return t.State != Failed && !holder.isAbandoned(t, l.now)
	})
	schema := newSchema(d)
	outdated := schema.changedFormulas(l.stored)
	combinesAlike := schema.combinesAlike(l.stored)
	filler := backfiller{encoding: schema.encoding, old: l.stored, unknown: map[string]bool{}}
	remeasured := remeasurings(*l.stored, d)
	for _, current := range l.trials {
		t := *current
		t.Point = filler.fill(remeasure(t.Point, remeasured))
		changed := !maps.Equal(t.Point, current.Point)
		if free && conflict.Setup && forgetSetup(&t) {
			changed = true
		}
		if len(outdated) > 0 && schema.rederive(&t, outdated) {
			changed = true
		}
		if !combinesAlike && schema.recombine(l, &t) {
			changed = true
		}
		if changed {
			edit.Trials = append(edit.Trials, t)
		}
	}
	conflict.Differences = append(conflict.Differences, filler.conflicts()...)

	conflicts := len(conflict.Differences) > 0 || conflict.Setup
	if conflicts && !free && !options.KeepHistory {
		return Edit{}, conflict
	}
	return edit, nil
}

// A remeasuring is a parameter that gains, loses or changes its measure.
// Of one that is new or removed, one side is zero.
type remeasuring struct{ was, is Spec }

func remeasurings(old, d Definition) map[string]remeasuring {
	all := map[string]remeasuring{}
	for _, spec := range slices.Concat(old.Params, d.Params) {
		if spec.Unit == "" {
			continue
		}
		was, _ := old.Param(spec.Name)
		is, _ := d.Param(spec.Name)
		if was.Measures() != is.Measures() {
			all[spec.Name] = remeasuring{was: was, is: is}
		}
	}
	return all
}

// remeasure carries values over by their text, so that 512 never turns into 512 bytes. A text that the parameter
// cannot read is kept, and lies outside the space.
func remeasure(p Point, remeasured map[string]remeasuring) Point {
	carried := maps.Clone(p)
	for name, r := range remeasured {
		if p[name] == nil {
			continue
		}
		text := r.was.Format(p[name])
		carried[name] = text
		if value, err := r.is.Parse(text); err == nil {
			carried[name] = value
		}
	}
	return carried
}

// A backfiller gives earlier trials the defaults of the parameters that they lack.
type backfiller struct {
	encoding *space.Encoding // of the new definition
	old      *Definition
	unknown  map[string]bool // the new parameters that a trial lacked, and that have no default
}

func (b backfiller) fill(p Point) Point {
	filled := maps.Clone(p)
	for range 2 { // a new parameter may activate another
		for _, axis := range b.encoding.Axes {
			if !axis.Lacks(filled) {
				continue
			}
			if axis.Default != nil {
				filled[axis.Name] = axis.Canonical(axis.Default)
			} else if _, existed := b.old.Param(axis.Name); !existed {
				b.unknown[axis.Name] = true
			}
		}
	}
	return filled
}

// conflicts tells what could not be filled in.
func (b backfiller) conflicts() []string {
	const noDefault = "the parameter %s is new, and has no default to tell its value in the earlier trials"
	var conflicts []string
	for _, name := range slices.Sorted(maps.Keys(b.unknown)) {
		conflicts = append(conflicts, fmt.Sprintf(noDefault, name))
	}
	return conflicts
}

// forgetSetup takes from a trial without a result what the former set-up has left, and reports whether there
// was any. A worker that was only asleep loses its lease, so that its result comes late.
func forgetSetup(t *Trial) bool {
	changed := t.State == Running || t.Units != nil
	if t.State == Running {
		t.Interrupt(lostWorker)
	}
	t.Units = nil
	return changed
}

// checkCompatible returns ErrRedefined if this process's results would not compare with the stored study's.
func checkCompatible(l *ledger) error {
	differences := l.stored.Conflicts(l.schema.Definition)
	if l.stored.Setup != l.schema.Setup {
		differences = append(differences, setupChanged)
	}
	if len(differences) > 0 {
		return fmt.Errorf("%w: %s", ErrRedefined, strings.Join(differences, "; "))
	}
	return nil
}

// searchAlike reports whether two versions of a definition have the same space and goals.
func searchAlike(d, other *Definition) bool {
	search := func(d *Definition) Definition {
		return Definition{
			Params:      d.Params,
			Rules:       d.Rules,
			Objectives:  d.Objectives,
			Constraints: d.Constraints,
			Formulas:    d.Formulas,
		}
	}
	return d == other || sameJSON(search(d), search(other))
}

func sameJSON(a, b Definition) bool {
	first, _ := json.Marshal(a) // both are validated, so they encode
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}
