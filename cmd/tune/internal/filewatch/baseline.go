package filewatch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// LargestOutput is the most that a run may write to a file which is read. So much takes some seconds.
const LargestOutput = 1 << 30

// Why a run has left nothing to read. The texts go after a file's name.
var (
	ErrAbsent     = errors.New("does not exist")
	ErrNotWritten = errors.New("is left from before the run, which did not write to it")
	ErrNotRegular = errors.New("is not a regular file")
	ErrTooLarge   = fmt.Errorf("has grown by more than %d GiB", LargestOutput>>30)
)

// A Baseline is a file as it was before a run. It tells what the run has written from what was there already,
// and never changes the file. Nothing else may write to that meanwhile.
type Baseline struct {
	path     string
	old      os.FileInfo // nil if the file was missing or empty
	content  excerpt
	tripwire *tripwire // may be nil
	// seesTruncation says that the tripwire can be relied on. If not, the file's time has to do.
	seesTruncation bool
	witness        *witness // nil once it has told, or if there is none

	// What has become of the old file.
	wasRead, wasReplaced bool
}

// TakeBaseline looks at a file ahead of a run, which may be on another host. survey is given its contents,
// if it has any.
func TakeBaseline(path string, isRemote bool, survey func(old io.Reader)) (*Baseline, error) {
	b := &Baseline{path: path}
	file, info, err := openAfresh(path)
	if errors.Is(err, ErrAbsent) {
		return b, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() == 0 {
		return b, nil
	}
	b.old = info
	b.content = readExcerpt(file, 0, info.Size())
	survey(io.LimitReader(file, LargestOutput))
	b.tripwire = setTripwire(file)
	b.seesTruncation = b.tripwire != nil && !isRemote
	if !b.seesTruncation {
		awaitNextTick(info.ModTime())
	}
	if !isRemote {
		b.witness = callWitness(path)
	}
	return b, nil
}

// Close frees what the baseline holds.
func (b *Baseline) Close() {
	if b.tripwire != nil {
		b.tripwire.remove()
	}
	b.hearWitness()
}

// hearWitness must come before any read of our own, which the witness would take for the run's.
func (b *Baseline) hearWitness() {
	if b.witness != nil {
		b.wasRead = b.witness.dismiss()
		b.witness = nil
	}
}

// IsTooEarlyToOpen reports whether the old file still looks untouched, and is watched for a read, which Open ends.
func (b *Baseline) IsTooEarlyToOpen() bool {
	if b.witness == nil {
		return false
	}
	now, err := os.Stat(b.path)
	return err == nil && os.SameFile(now, b.old) && now.Size() == b.old.Size() && now.ModTime().Equal(b.old.ModTime())
}

// awaitNextTick waits until a write would give a file another time than it has.
func awaitNextTick(modified time.Time) {
	const (
		fineTick   = 20 * time.Millisecond // kernels stamp files from a clock that moves every 1 to 16 ms
		coarseTick = 2 * time.Second       // Lustre keeps whole seconds, and FAT even ones
		longAgo    = time.Minute           // even by a file server's clock
	)
	switch {
	case time.Since(modified) > longAgo:
	case modified.Nanosecond() == 0:
		time.Sleep(coarseTick)
	default:
		time.Sleep(fineTick)
	}
}

// A Kinship tells how a file that a run has written is related to the old one.
type Kinship int

const (
	// Plain leaves no doubt: the run has appended its part, or has written the file afresh.
	Plain Kinship = iota
	// Continued is a file that was rewritten with all of its old contents and more. Those may be the run's own too.
	Continued
	// Derived is one that was read, and then rewritten in any other way. It may have old rows anywhere.
	Derived
	// Alike is one that was rewritten, and starts as the old one did. It may yet turn out to be Continued.
	Alike
)

// start returns where the run's part of the file begins.
func (b *Baseline) start(file io.ReaderAt, info os.FileInfo) (int64, Kinship, error) {
	if b.old == nil {
		return 0, Plain, nil
	}
	hasOld := b.content.isIn(file)
	wasEmptied := b.tripwire != nil && b.tripwire.isTripped()
	b.wasReplaced = b.wasReplaced || wasEmptied || !hasOld || !os.SameFile(info, b.old)
	goesOn := hasOld && info.Size() > b.content.end
	switch {
	case goesOn && b.wasReplaced:
		return b.afterOldLines(file), Continued, nil
	case goesOn && b.seesTruncation:
		return b.content.end, Plain, nil
	case goesOn:
		return b.afterOldLines(file), Plain, nil
	case !b.wasReplaced && (b.seesTruncation || info.ModTime().Equal(b.old.ModTime())):
		return 0, Plain, ErrNotWritten
	case b.wasRead:
		return 0, Derived, nil
	case bytes.HasPrefix(b.content.head, readAt(file, 0, min(info.Size(), int64(len(b.content.head))))):
		return 0, Alike, nil
	default:
		return 0, Plain, nil
	}
}

// afterOldLines is start for a file that may have been rewritten, and goes on from the old contents.
// A line that goes on is read whole: 0.55 may have taken the place of 0.5.
func (b *Baseline) afterOldLines(file io.ReaderAt) int64 {
	next := string(readAt(file, b.content.end, 1))
	if next == "\n" || next == "\r" {
		return b.content.end
	}
	return b.content.lastLineStart()
}

// Open opens the file as it is now.
func (b *Baseline) Open() (*Written, error) {
	b.hearWitness()
	file, info, err := openAfresh(b.path)
	if err != nil {
		return nil, err
	}
	start, kinship, err := b.start(file, info)
	if err == nil && info.Size()-start > LargestOutput {
		err = ErrTooLarge
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &Written{
		Old:     io.NewSectionReader(file, 0, start),
		New:     io.NewSectionReader(file, start, info.Size()-start),
		Kinship: kinship,
		file:    file,
	}, nil
}
