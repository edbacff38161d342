package program

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// The checkpoint lies in the run's folder, beside its journal. When that folder is moved aside after an interruption,
// the checkpoint is moved on into the new one.
const (
	checkpointName = "checkpoint"
	journalName    = ".journal"
)

// usesCheckpoint reports whether the program is told of {trial.checkpoint}.
func (p Program) usesCheckpoint(params []bayesopt.Spec) bool {
	return slices.Contains(p.mentioned(), trialCheckpoint) && !isParam(trialCheckpoint, params)
}

// A Checkpoint is what a run keeps across interruptions: a folder, and what it has reported.
// It is safe for concurrent use, and must be closed.
type Checkpoint struct {
	dir     string // the run's
	earlier record

	mu      sync.Mutex
	journal *os.File
	err     error // of the first write that failed
	own     []row // the steps since the interruption, if there were any before it
}

// A runIdentity tells which interrupted runs a run may go on from.
type runIdentity struct {
	// label is the first line of their journals.
	label          []byte
	wasInterrupted bool
}

// runIdentityOf sets a run apart from failed ones, and from those of another study, set-up, setting or repeat.
func runIdentityOf(study *bayesopt.Study, database string, run bayesopt.Run) runIdentity {
	trial, _ := study.Trial(run.Trial) // it is under way
	retries := len(xslices.Filter(trial.Changes, isRetry))
	d := study.Definition()
	facts := fmt.Sprintf("%q %q %d %d %s", database, d.Setup, run.Seed, retries, PointJSON(d.Params, run.Point))
	return runIdentity{label: []byte(text.Digest(facts) + "\n"), wasInterrupted: trial.Interruptions > 0}
}

// find returns the latest folder that was moved aside from dir and has the run's checkpoint, or none.
func (id runIdentity) find(dir string) (folder string, reported record) {
	if !id.wasInterrupted {
		return "", record{}
	}
	count := 0
	for exists(earlierFolder(dir, count+1)) {
		count++
	}
	for ; count > 0; count-- {
		folder = earlierFolder(dir, count)
		journal, _ := os.ReadFile(filepath.Join(folder, journalName)) // the run may not have got so far
		rows, isOurs := bytes.CutPrefix(journal, id.label)
		if isOurs && exists(filepath.Join(folder, checkpointName)) {
			return folder, parseJournal(rows)
		}
	}
	return "", record{}
}

// open gives a fresh folder its checkpoint: that of an earlier folder or, without one, an empty one.
// The journal comes first, so a checkpoint is never without it, wherever this process is killed.
func (id runIdentity) open(dir, from string, reported record) (*Checkpoint, error) {
	journal, err := os.OpenFile(filepath.Join(dir, journalName), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, fileMode)
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{dir: dir, earlier: reported, journal: journal}
	_, err = journal.Write(slices.Concat(id.label, reported.journalHead()))
	switch {
	case err != nil:
	case from == "":
		err = os.Mkdir(c.Path(), folderMode)
	default:
		err = errors.Join(journal.Sync(), os.Rename(filepath.Join(from, checkpointName), c.Path()))
		if err == nil {
			removeBookkeeping(from)
		}
	}
	if err != nil {
		return nil, errors.Join(err, journal.Close())
	}
	return c, nil
}

// OpenCheckpoint is for a run that a client makes. database tells the study's storage from any other.
func (p Program) OpenCheckpoint(study *bayesopt.Study, database string, run bayesopt.Run) (*Checkpoint, error) {
	dir := p.runFolder(run)
	if err := errors.Join(unfillWithRepeats(dir), makeFreshFolder(dir)); err != nil {
		return nil, err
	}
	identity := runIdentityOf(study, database, run)
	from, reported := identity.find(dir)
	return identity.open(dir, from, reported)
}

// Path is that of the folder.
func (c *Checkpoint) Path() string { return filepath.Join(c.dir, checkpointName) }

// A Step is a value of a metric, at a position on its run's axis.
type Step struct {
	Metric          string
	Position, Value float64
}

// Earlier returns the steps that had a position, of those before the interruption.
func (c *Checkpoint) Earlier() (steps []Step) {
	for _, r := range c.earlier.steps {
		if r.kind == placedRow {
			steps = append(steps, Step{Metric: r.metric, Position: r.position, Value: r.value})
		}
	}
	return steps
}

// Add keeps a step. Close tells if that has failed.
func (c *Checkpoint) Add(step Step) {
	c.write(row{kind: placedRow, metric: step.Metric, position: step.Position, value: step.Value})
}

func (c *Checkpoint) write(r row) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.kind != usageRow && len(c.earlier.steps) > 0 {
		c.own = append(c.own, r)
	}
	if c.err == nil {
		_, c.err = c.journal.Write(r.appendTo(nil))
	}
}

// Close leaves the checkpoint for a later run. Its error tells that some steps are not kept.
func (c *Checkpoint) Close() error { return errors.Join(c.err, c.journal.Close()) }

// Discard is Close for a run whose result is stored. It leaves only what the run itself has saved.
func (c *Checkpoint) Discard() {
	_ = c.Close() // the steps are stored with the result
	removeBookkeeping(c.dir)
}

// removeBookkeeping removes a folder's journal, and then those of the checkpoint and the folder that are empty.
func removeBookkeeping(dir string) {
	for _, name := range []string{journalName, checkpointName, ""} {
		_ = os.Remove(filepath.Join(dir, name))
	}
}
