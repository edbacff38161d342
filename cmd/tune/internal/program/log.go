package program

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/cmd/tune/internal/text"
)

const (
	// logPart is how many bytes a log keeps of the start of a run's output, and of its end.
	logPart = 1 << 20
	// lastScreens is how many bytes at the end of the output are searched for what to tell of a failure.
	lastScreens = 16 << 10
	// longestShownLine keeps one line of output, in characters, from filling a terminal.
	longestShownLine = 300
)

// LogPath is where a trial's output is kept.
func (p Program) LogPath(trial int) string { return filepath.Join(p.trialFolder(trial), logName) }

// LastLines returns the end of a trial's output, fit to show on a terminal.
func (p Program) LastLines(params []bayesopt.Spec, trial, count int) []string {
	output, _ := os.ReadFile(p.LogPath(trial)) // a trial that did not start has none
	// Secrets go before the output is split or cut, either of which could leave a piece of one.
	scrubbed := p.Scrubber(params).Replace(string(metric.Plain(last(output, 2*lastScreens))))
	var lines []string
	for line := range bytes.Lines(last([]byte(scrubbed), lastScreens)) {
		line = bytes.TrimRight(line, " \r\n")
		if len(line) > 0 {
			lines = append(lines, text.Clip(string(line), longestShownLine))
		}
	}
	return last(lines, count)
}

// last returns the last n elements, or all if there are fewer.
func last[E any](all []E, n int) []E { return all[max(0, len(all)-n):] }

// A runLog writes the start of a run's output as it comes, and the end when it is closed.
type runLog struct {
	mu    sync.Mutex
	file  *os.File
	total int64  // bytes of output so far
	tail  []byte // the latest output: up to twice logPart, so that it is seldom moved
	err   error  // of the first write that failed
}

func openLog(dir string) (*runLog, error) {
	file, err := os.OpenFile(filepath.Join(dir, logName), os.O_CREATE|os.O_WRONLY|os.O_APPEND, fileMode)
	if err != nil {
		return nil, err
	}
	return &runLog{file: file}, nil
}

// Write never fails, so that a full disk does not cost the trial its metrics.
func (l *runLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if room := logPart - l.total; room > 0 {
		l.store(p[:min(int(room), len(p))])
	}
	l.total += int64(len(p))
	if len(l.tail)+len(p) > 2*logPart {
		l.tail = append(l.tail[:0], last(l.tail, logPart)...)
	}
	l.tail = append(l.tail, p...)
	return len(p), nil
}

func (l *runLog) store(p []byte) {
	if l.err == nil {
		_, l.err = l.file.Write(p)
	}
}

func (l *runLog) close() error {
	unwritten := l.total - logPart
	if unwritten > logPart {
		l.store(fmt.Appendf(nil, "\n[tune left out %d bytes here]\n", unwritten-logPart))
	}
	if unwritten > 0 {
		l.store(last(l.tail, int(min(unwritten, logPart))))
	}
	return errors.Join(l.err, l.file.Close())
}
