package program

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// logPart is how many bytes a log keeps of the start of a run's output, and of its end.
const logPart = 1 << 20

// gapStart begins the line that stands for what a log leaves out.
const gapStart = "\n[tune left out "

// A runLog writes the start of a run's output as it comes, and the end when it is closed.
type runLog struct {
	mu    sync.Mutex
	file  *os.File
	total int64 // bytes of output so far
	tail  outputEnd
	err   error // of the first write that failed
}

func openLog(dir string) (*runLog, error) {
	file, err := os.OpenFile(filepath.Join(dir, logName), os.O_CREATE|os.O_WRONLY|os.O_APPEND, fileMode)
	if err != nil {
		return nil, err
	}
	return &runLog{file: file, tail: outputEnd{size: logPart}}, nil
}

// Write never fails, so that a full disk does not cost the trial its metrics.
func (l *runLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if room := logPart - l.total; room > 0 {
		l.store(p[:min(int(room), len(p))])
	}
	l.total += int64(len(p))
	return l.tail.Write(p)
}

func (l *runLog) store(p []byte) {
	if l.err == nil {
		_, l.err = l.file.Write(p)
	}
}

func (l *runLog) close() error {
	unwritten := l.total - logPart
	if unwritten > logPart {
		l.store(fmt.Appendf(nil, "%s%d bytes here]\n", gapStart, unwritten-logPart))
	}
	if unwritten > 0 {
		l.store(last(l.tail.bytes(), int(min(unwritten, logPart))))
	}
	return errors.Join(l.err, l.file.Close())
}
