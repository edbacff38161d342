package filewatch

import (
	"bytes"
	"io"
)

// excerptPart is how many bytes an excerpt keeps of each end: many rows of a log, and little to read again.
const excerptPart = 16 << 10

// An excerpt stands for a stretch of a file by its two ends, so that any length is recognized in the same time.
type excerpt struct {
	start, end int64
	head, tail []byte
}

func readExcerpt(file io.ReaderAt, start, end int64) excerpt {
	length := min(end-start, excerptPart)
	return excerpt{
		start: start,
		end:   end,
		head:  readAt(file, start, length),
		tail:  readAt(file, end-length, length),
	}
}

// readAt returns fewer bytes than were asked for if the file does not give them.
func readAt(file io.ReaderAt, offset, length int64) []byte {
	content := make([]byte, length)
	n, _ := file.ReadAt(content, offset)
	return content[:n]
}

// isIn reports whether a file still has the stretch in its place.
func (e excerpt) isIn(file io.ReaderAt) bool {
	now := readExcerpt(file, e.start, e.end)
	return bytes.Equal(now.head, e.head) && bytes.Equal(now.tail, e.tail)
}

// extend adds the bytes that follow the stretch.
func (e *excerpt) extend(next []byte) {
	e.end += int64(len(next))
	e.head = append(e.head, next[:min(len(next), excerptPart-len(e.head))]...)
	e.tail = append(e.tail, next...)
	e.tail = e.tail[max(0, len(e.tail)-excerptPart):]
}

// lastLineStart is where the stretch's unfinished line starts, or its end if it has none.
func (e excerpt) lastLineStart() int64 {
	unfinished := len(e.tail) - (bytes.LastIndexByte(e.tail, '\n') + 1)
	return e.end - int64(unfinished)
}
