package filewatch

import (
	"context"
	"io"
)

// tailPiece is how much of a file is read at a time.
const tailPiece = 256 << 10

// A Tail passes on what a run writes to a file, as it grows.
type Tail struct {
	// Begin returns the writer for the run's part. It is called again whenever the run has written that anew.
	Begin func(*Written) io.Writer

	output io.Writer
	offset int64   // of the run's part in the file
	passed excerpt // of that part
}

// CatchUp passes on what has been added since the last call.
func (t *Tail) CatchUp(ctx context.Context, w *Written) {
	if t.output == nil || t.offset != w.Old.Size() || !t.passed.isIn(w.New) {
		t.output = t.Begin(w)
		t.offset = w.Old.Size()
		t.passed = excerpt{}
	}
	for t.passed.end < w.New.Size() && ctx.Err() == nil {
		piece := readAt(w.New, t.passed.end, min(w.New.Size()-t.passed.end, tailPiece))
		isBeingRewritten := len(piece) == 0 || !t.passed.isIn(w.New) // then the piece may start within a line
		if isBeingRewritten {
			return
		}
		t.passed.extend(piece)
		_, _ = t.output.Write(piece)
	}
}
