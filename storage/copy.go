package storage

import (
	"cmp"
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
	source, err := readWhole(ctx, from, study)
	if err != nil {
		return 0, err
	}
	_, err = to.Update(ctx, study, 0, func(held bayesopt.Changes) (bayesopt.Edit, error) {
		return fastForward(held.Edit, source.Edit)
	})
	return len(source.Trials), err
}

// CopyAs is Copy under a name, so the two stores may be the same. The workers stay with the original:
// a trial that is running there is interrupted in the copy. An earlier copy must have no workers of its own.
func CopyAs(ctx context.Context, to, from bayesopt.Store, study, name string) (int, error) {
	if name == "" {
		return 0, errors.New("the copy's name must not be empty")
	}
	source, err := readWhole(ctx, from, study)
	if err != nil {
		return 0, err
	}
	source.Trials = withoutWorkers(source.Trials)
	_, err = to.Update(ctx, name, 0, func(held bayesopt.Changes) (bayesopt.Edit, error) {
		edit, err := fastForward(held.Edit, source.Edit)
		return edit, cmp.Or(err, CheckIdle(name, held))
	})
	return len(source.Trials), err
}

func readWhole(ctx context.Context, store bayesopt.Store, study string) (bayesopt.Changes, error) {
	whole, err := store.Read(ctx, study, 0)
	if err == nil && len(whole.Definitions) == 0 {
		err = fmt.Errorf("%w: %q", bayesopt.ErrNoStudy, study)
	}
	return whole, err
}

func withoutWorkers(trials []bayesopt.Trial) []bayesopt.Trial {
	freed := slices.Clone(trials)
	for i, trial := range freed {
		if trial.State == bayesopt.Running {
			freed[i].Interrupt("it was running when the study was copied")
		}
	}
	return freed
}

var errDiverged = errors.New("the destination has a study of that name with something that the source lacks, " +
	"and a copy would lose it")

// fastForward returns what source has that held lacks, provided that held has nothing of its own.
func fastForward(held, source bayesopt.Edit) (bayesopt.Edit, error) {
	if !isPrefix(held.Definitions, source.Definitions) || len(held.Trials) > len(source.Trials) {
		return bayesopt.Edit{}, errDiverged
	}
	edit := bayesopt.Edit{Definitions: source.Definitions[len(held.Definitions):], Memo: source.Memo}
	for i, old := range held.Trials {
		trial := source.Trials[i]
		if sameJSON(old, trial) {
			continue
		}
		if !descends(trial, old) {
			return bayesopt.Edit{}, fmt.Errorf("%w (trial %d)", errDiverged, trial.Number)
		}
		edit.Trials = append(edit.Trials, trial)
	}
	edit.Trials = append(edit.Trials, source.Trials[len(held.Trials):]...)
	return edit, nil
}

// descends reports whether a trial still holds everything that an earlier version of it recorded.
func descends(trial, old bayesopt.Trial) bool {
	keepsRecords := isPrefix(old.Changes, trial.Changes) && isPrefix(old.Confirmations, trial.Confirmations) &&
		isPrefix(old.Reruns, trial.Reruns)
	if trial.Seed != old.Seed || !keepsRecords {
		return false
	}
	if covers(trial.Outcome, old.Outcome) {
		return true
	}
	return slices.ContainsFunc(trial.Changes, func(c bayesopt.Change) bool { return covers(c.Outcome, old.Outcome) })
}

// covers reports whether an outcome has an older one's setting and, if that had finished, its result.
func covers(outcome, old bayesopt.Outcome) bool {
	for name, value := range old.Point {
		if outcome.Point[name] != value {
			return false
		}
	}
	if !old.State.Finished() {
		return true
	}
	return outcome.State == old.State && sameJSON(outcome.Metrics, old.Metrics)
}

func isPrefix[T any](prefix, whole []T) bool {
	return len(prefix) <= len(whole) && slices.EqualFunc(prefix, whole[:len(prefix)], sameJSON)
}

func sameJSON[T any](a, b T) bool {
	first, errFirst := json.Marshal(a)
	second, errSecond := json.Marshal(b)
	return errFirst == nil && errSecond == nil && string(first) == string(second)
}
