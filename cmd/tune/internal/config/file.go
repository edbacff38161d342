package config

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

const (
	megabyte = 1 << 20
	// largestFile is far above any configuration, and soon stops the reading of a wrong file.
	largestFile = 4 * megabyte
)

// A configFile is the value of the flag -c.
type configFile struct {
	path string
	// A stream, such as a pipe, can be read only once, so its content is kept.
	isStream bool
	content  []byte
}

func (f *configFile) String() string { return f.path }
func (f *configFile) Type() string   { return "string" }

func (f *configFile) Set(path string) error {
	f.path = path
	return nil
}

// folder is where the file's relative paths start. A stream has none, so the current one serves.
func (f *configFile) folder() string {
	if f.isStream {
		return "."
	}
	return filepath.Dir(f.path)
}

func (f *configFile) read() ([]entry, error) {
	content, err := f.readContent()
	if err != nil {
		return nil, err
	}
	if err := checkSize(f.path, content); err != nil {
		return nil, err
	}
	return parseYAML(f.path, content)
}

// readContent stops one byte past the limit.
func (f *configFile) readContent() ([]byte, error) {
	if f.isStream {
		return f.content, nil
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, &Error{Err: err}
	}
	defer file.Close()

	content, readErr := io.ReadAll(io.LimitReader(file, largestFile+1))
	info, statErr := file.Stat()
	if err := cmp.Or(readErr, statErr); err != nil {
		return nil, &Error{Place: f.path, Err: err}
	}
	if !info.Mode().IsRegular() || namesDescriptor(f.path) {
		f.isStream = true
		f.content = content
	}
	return content, nil
}

// namesDescriptor reports whether a path is like /dev/stdin, which may stand for a regular file anywhere.
func namesDescriptor(path string) bool {
	return slices.Contains([]string{"/dev", "/dev/fd", "/proc/self/fd"}, filepath.Dir(path))
}

func checkSize(source string, content []byte) error {
	if len(content) > largestFile {
		return &Error{Place: source, Err: fmt.Errorf("it is over the limit of %d MB", largestFile/megabyte)}
	}
	return nil
}
