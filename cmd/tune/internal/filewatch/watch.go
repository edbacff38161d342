// Package filewatch notices changes to the files that a study's commands name (watch.go), and tells what a run has
// written to a file from what was there before (baseline.go).
package filewatch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tune/tune/bayesopt"
)

// A ChangeError reports inputs of the set-up that are not what they were for the earlier trials.
type ChangeError struct {
	Differences []string
	Files       []string // as ignore_changes would list them
}

// OnThePath ends the name of a program that is looked up.
const OnThePath = " on the PATH"

func (e *ChangeError) Error() string {
	return strings.Join(e.Differences, ", and ") + ", so new results may not compare with the earlier ones"
}

// A Watch notices changes to the files that a program's commands name. It is safe for concurrent use.
type Watch struct {
	dir   string
	files []File
	own   []string

	mu       sync.Mutex
	contents *contents
	record   fileRecord
	// begun and sorted tell that this process has started a run, and that it has sorted the files.
	begun, sorted bool
}

// A File is a path that a word of the commands spells. It need not exist.
type File struct {
	// Name is relative where the file is in the working directory, so that the folder can move.
	Name string
	Path string
	// Spelling is the text that gave the name. One with the placeholder of a choice gives several.
	Spelling string
	Role     Role
}

// Options are those of a Watch.
type Options struct {
	Dir         string // the working directory
	CacheFolder string // keeps the digests between starts
	Salt        string // is that of the digests
	// Own lists how the paths of the files start that tune itself writes.
	Own []string
}

// New returns a watch over some files.
func New(files []File, options Options) *Watch {
	contents := openContents(options.CacheFolder, options.Salt)
	return &Watch{dir: options.Dir, files: files, own: options.Own, contents: contents}
}

// Conflicts lists the files that differ from those of a stored study.
func (w *Watch) Conflicts(d bayesopt.Definition) ([]string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.contents.save()
	err := w.compareAtStart(readRecord(d.Metadata[filesKey], d.Setup))
	if changed, ok := errors.AsType[*ChangeError](err); ok {
		return changed.Differences, nil
	}
	return nil, err
}

func (w *Watch) compareAtStart(r fileRecord) error {
	digests := maps.Clone(r.Inputs)
	maps.Copy(digests, w.codeDigests(func(name string) string { return r.Unsorted[name] }))
	if r.Dir != w.dir || r.BeforeRuns { // otherwise another difference may be the work of a first run
		maps.Copy(digests, r.Unsorted)
	}
	return w.compare(digests)
}

// compare returns a *ChangeError if some files do not have the given digests.
func (w *Watch) compare(digests map[string]string) error {
	var changes ChangeError
	for _, file := range w.files {
		was, known := digests[file.Name]
		if !known || file.Role == Output {
			continue
		}
		is, err := w.contents.digest(file.Path)
		if err != nil {
			return err
		}
		if is == was {
			continue
		}
		how := "has changed"
		if is == "" {
			how = "is missing"
		}
		changes.Differences = append(changes.Differences, fmt.Sprintf("the file %s %s", file.Name, how))
		changes.Files = append(changes.Files, strings.TrimSuffix(file.Name, OnThePath))
	}
	if changes.Files != nil {
		return &changes
	}
	return nil
}

// digests leaves out the files that do not exist.
func (w *Watch) digests(files []File) (map[string]string, error) {
	digests := map[string]string{}
	for _, file := range files {
		digest, err := w.contents.digest(file.Path)
		if err != nil {
			return nil, err
		}
		if digest != "" {
			digests[file.Name] = digest
		}
	}
	return digests, nil
}

// Before checks the inputs, ahead of a run.
func (w *Watch) Before(ctx context.Context, study *bayesopt.Study) (Snapshot, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.begun {
		if err := w.begin(ctx, study); err != nil {
			return nil, err
		}
		w.begun = true
	}
	if err := w.compare(w.record.Inputs); err != nil || w.sorted {
		return nil, err
	}
	return w.snapshot()
}

// Record notes the files of a set-up that has taken over earlier trials and has had no run, so that an edit before
// its first run is seen.
func (w *Watch) Record(ctx context.Context, study *bayesopt.Study) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	d := study.Definition()
	_, err := study.Trial(1)
	hasTrials := err == nil
	if !hasTrials || !readRecord(d.Metadata[filesKey], d.Setup).isEmpty() {
		return nil
	}
	return w.withUnsorted(ctx, study, func(r *fileRecord, found map[string]string) error {
		if r.isEmpty() { // no other worker was first
			r.Unsorted = found
			r.Dir = w.dir
			r.BeforeRuns = true
		}
		return nil
	})
}

// begin records the files that are not sorted yet, so that a worker with other ones cannot join meanwhile.
func (w *Watch) begin(ctx context.Context, study *bayesopt.Study) error {
	return w.withUnsorted(ctx, study, func(r *fileRecord, found map[string]string) error {
		r.BeforeRuns = false // another study may have had its turn at the files since this one was opened
		if err := w.compareAtStart(*r); err != nil {
			return err
		}
		if r.Dir != "" { // they are recorded already
			return nil
		}
		for _, file := range w.unsorted(*r) {
			if digest := found[file.Name]; digest != "" {
				r.Unsorted[file.Name] = digest
				r.Dir = w.dir
			}
		}
		return nil
	})
}

// withUnsorted changes the stored record, given the digests of the files that are not sorted, if there are any.
func (w *Watch) withUnsorted(
	ctx context.Context, study *bayesopt.Study, change func(r *fileRecord, found map[string]string) error,
) error {
	defer w.contents.save()
	d := study.Definition()
	w.record = readRecord(d.Metadata[filesKey], d.Setup)
	found, err := w.digests(w.unsorted(w.record)) // before the study is locked, as it may take long
	if err != nil || len(found) == 0 {
		return err
	}
	return w.update(ctx, study, func(r *fileRecord) error { return change(r, found) })
}

// After checks that the inputs have lasted through a run. The first that succeeds also sorts the files, and
// returns the outputs that were there before it.
func (w *Watch) After(ctx context.Context, study *bayesopt.Study, at Snapshot, succeeded bool) ([]string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.compare(w.record.Inputs); err != nil {
		return nil, err
	}
	if !succeeded { // then the user may be mending the code
		return nil, nil
	}
	err := w.compare(w.codeDigests(func(name string) string { return at[name].digest }))
	if err != nil || w.sorted {
		return nil, err
	}
	return w.sort(ctx, study, at)
}

// IsOutput reports whether the first run wrote a file.
func (w *Watch) IsOutput(name string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Contains(w.record.Outputs, name)
}
