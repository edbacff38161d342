package program

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/cmd/tune/internal/text"
)

const (
	// lastScreens is how many bytes at the end of the output are searched for what to tell of a failure.
	lastScreens = 16 << 10
	// longestShownLine keeps one line of output, in characters, from filling a terminal.
	longestShownLine = 300
)

// LogPath is where a trial's output is kept.
func (p Program) LogPath(trial int) string { return filepath.Join(p.trialFolder(trial), logName) }

// LastLines returns the end of a trial's output before its cleanup, fit to show on a terminal.
func (p Program) LastLines(params []bayesopt.Spec, trial, count int) []string {
	return lastLines(p.LogPath(trial), count, p.Scrubber(params).Replace)
}

func lastLines(log string, count int, scrub func(string) string) []string {
	end, _, _ := logEnd(log, lastScreens, scrub) // a run that did not start has none
	end = beforeCleanup(end)
	var lines []string
	for line := range strings.Lines(end) {
		line = strings.TrimRight(line, " \n")
		if len(line) > 0 {
			lines = append(lines, text.Clip(line, longestShownLine))
		}
	}
	return last(lines, count)
}

// LogEnd returns about the last size bytes of a trial's output, as plain text that has been through scrub.
func (p Program) LogEnd(trial, size int, scrub func(string) string) (end string, isWhole bool, err error) {
	return logEnd(p.LogPath(trial), size, scrub)
}

func logEnd(log string, size int, scrub func(string) string) (end string, isWhole bool, err error) {
	// Secrets go before the output is cut, which could leave a piece of one. So more is read than is kept.
	output, skipped, err := readEnd(log, size+lastScreens)
	if err != nil {
		return "", false, err
	}
	end = scrub(string(metric.Plain(output)))
	start := max(len(end)-size, 0)
	if skipped { // the first line is broken, however little is left of it by now
		start = max(start, 1)
	}
	if start > 0 {
		end = fromLineStart(end, start)
	}
	return strings.Map(printable, end), start == 0, nil
}

// readEnd reads the last size bytes of a file, and tells whether there are any before them.
func readEnd(path string, size int) (end []byte, skipped bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	offset := max(info.Size()-int64(size), 0)
	end, err = io.ReadAll(io.NewSectionReader(file, offset, int64(size)))
	return end, offset > 0, err
}

// fromLineStart cuts a text at the first line that starts at or after an offset or, if there is none, at the offset.
func fromLineStart(s string, offset int) string {
	offset = min(offset, len(s))
	if _, rest, found := strings.Cut(s[max(offset-1, 0):], "\n"); found && rest != "" {
		return rest
	}
	return s[offset:]
}

// printable drops the control characters that are no part of a text. strings.Map itself mends invalid UTF-8.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

// last returns the last n elements, or all if there are fewer.
func last[E any](all []E, n int) []E { return all[max(0, len(all)-n):] }
