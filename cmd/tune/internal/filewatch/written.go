package filewatch

import (
	"bytes"
	"io"
	"os"
)

// Written is a file with a run's part in it.
type Written struct {
	// Old is what stands before that part, if the file goes on from its old contents.
	Old, New *io.SectionReader
	Kinship  Kinship
	file     *os.File
}

// Close closes the file.
func (w *Written) Close() { _ = w.file.Close() } // it was only read

// Whole is Old and then some of New.
func (w *Written) Whole(part *io.SectionReader) io.Reader {
	return io.NewSectionReader(w.file, 0, w.Old.Size()+part.Size())
}

// WholeLines is New without a last line that has no end.
func (w *Written) WholeLines() *io.SectionReader {
	return io.NewSectionReader(w.New, 0, readExcerpt(w.New, 0, w.New.Size()).lastLineStart())
}

// Ends returns the run's part or, if that is long, its first and last lines.
func (w *Written) Ends() []byte {
	size := w.New.Size()
	if size <= 2*excerptPart {
		return readAt(w.New, 0, size)
	}
	ends := readExcerpt(w.New, 0, size)
	head := ends.head[:bytes.LastIndexByte(ends.head, '\n')+1]
	_, tail, _ := bytes.Cut(ends.tail, []byte("\n"))
	return append(head, tail...)
}
