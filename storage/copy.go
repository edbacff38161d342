package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// Copy copies a study, whole, to a store that has none of that name or only an earlier copy of it.
// It returns the number of trials.
func Copy(ctx context.Context, to, from bayesopt.Store, study string) (int, error) {
	source, err := from.Read(ctx, study, 0)
	if err != nil {
		return 0, err
	}
	if len(source.Definitions) == 0 {
		return 0, fmt.Errorf("%w: %q", bayesopt.ErrNoStudy, study)
	}
	_, err = to.Update(ctx, study, 0, func(held bayesopt.Changes) (bayesopt.Edit, error) { return ahead(source.Edit, held.Edit) })
	return len(source.Trials), err
}

var errDiverged = errors.New("the destination has a study of that name with something that the source lacks, and a copy would lose it")

// ahead returns what source has that held lacks, provided that held has nothing of its own.
func ahead(source, held bayesopt.Edit) (bayesopt.Edit, error) {
	if len(held.Definitions) > len(source.Definitions) || len(held.Trials) > len(source.Trials) ||
		!slices.EqualFunc(held.Definitions, source.Definitions[:len(held.Definitions)], sameJSON) {
		return bayesopt.Edit{}, errDiverged
	}
	edit := bayesopt.Edit{Definitions: source.Definitions[len(held.Definitions):], Memo: source.Memo}
	for i, t := range source.Trials {
		if i < len(held.Trials) && sameJSON(held.Trials[i], t) {
			continue
		}
		if i < len(held.Trials) && !descends(t, held.Trials[i]) {
			return bayesopt.Edit{}, fmt.Errorf("%w (trial %d)", errDiverged, t.Number)
		}
		edit.Trials = append(edit.Trials, t)
	}
	return edit, nil
}

// descends reports whether a trial still holds everything that an earlier version of it recorded.
func descends(t, old bayesopt.Trial) bool {
	holds := func(o bayesopt.Outcome) bool {
		for name, value := range old.Point {
			if o.Point[name] != value {
				return false
			}
		}
		return !old.State.Finished() || o.State == old.State && sameJSON(o.Metrics, old.Metrics)
	}
	return t.Seed == old.Seed && isPrefix(old.Changes, t.Changes) && isPrefix(old.Confirmations, t.Confirmations) &&
		(holds(t.Outcome) || slices.ContainsFunc(t.Changes, func(c bayesopt.Change) bool { return holds(c.Outcome) }))
}

func isPrefix[T any](prefix, whole []T) bool {
	return len(prefix) <= len(whole) && slices.EqualFunc(prefix, whole[:len(prefix)], sameJSON)
}

func sameJSON[T any](a, b T) bool {
	first, errFirst := json.Marshal(a)
	second, errSecond := json.Marshal(b)
	return errFirst == nil && errSecond == nil && string(first) == string(second)
}
