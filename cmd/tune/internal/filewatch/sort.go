package filewatch

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt"
)

// The first run that succeeds sorts the named files into inputs and outputs.

// storagePatience bounds a run's wait for the storage, so that its result can get to the spool.
const storagePatience = 2 * time.Second

// unsorted lists the files that a record has neither as inputs nor as outputs. Where one spelling names
// several files, as out-{model}.bin does, one that is an output makes them all so.
func (w *Watch) unsorted(r fileRecord) []File {
	written := map[string]bool{}
	for _, file := range w.files {
		written[file.Spelling] = written[file.Spelling] || slices.Contains(r.Outputs, file.Name)
	}
	return slices.DeleteFunc(slices.Clone(w.files), func(file File) bool {
		return r.Inputs[file.Name] != "" || written[file.Spelling] || file.Role == Output
	})
}

// sort stores which files are inputs and which are outputs, after a run that began with a snapshot.
func (w *Watch) sort(ctx context.Context, study *bayesopt.Study, at Snapshot) ([]string, error) {
	defer w.contents.save()
	local, overwritten, err := w.sortOutputs(at)
	if err != nil {
		return nil, err
	}
	found, err := w.digests(w.unsorted(local))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 && len(local.Outputs) == len(w.record.Outputs) {
		w.sorted = true
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storagePatience)
	defer cancel()
	err = w.update(ctx, study, func(r *fileRecord) error {
		if err := w.compare(r.Inputs); err != nil { // another worker may have been first
			return err
		}
		w.finishSorting(r, local.Outputs, found)
		return nil
	})
	if _, changed := errors.AsType[*ChangeError](err); changed {
		return nil, err
	}
	// A failure of the storage must not cost the result. The next run tries again.
	w.sorted = err == nil
	return overwritten, nil
}

// sortOutputs returns a copy of the record with the files that a run has written among its outputs, and those of
// them that were there before the run.
func (w *Watch) sortOutputs(at Snapshot) (r fileRecord, overwritten []string, err error) {
	r = w.record
	r.Outputs = slices.Clone(r.Outputs)
	for _, file := range w.unsorted(r) {
		now, err := w.stateOf(file)
		if err != nil {
			return r, nil, err
		}
		if !file.Role.isOutput(at[file.Name], now) {
			continue
		}
		r.Outputs = append(r.Outputs, file.Name)
		if at[file.Name].stamp != "" {
			overwritten = append(overwritten, file.Name)
		}
	}
	return r, overwritten, nil
}

// finishSorting adds outputs to a record, and makes inputs of the other files that have a digest.
func (w *Watch) finishSorting(r *fileRecord, outputs []string, digests map[string]string) {
	r.Outputs = slices.Concat(r.Outputs, outputs)
	slices.Sort(r.Outputs)
	r.Outputs = slices.Compact(r.Outputs)
	for _, file := range w.unsorted(*r) {
		if digest := digests[file.Name]; digest != "" {
			r.Inputs[file.Name] = digest
		}
	}
	r.Unsorted = nil
	r.Dir = ""
	r.BeforeRuns = false
}
