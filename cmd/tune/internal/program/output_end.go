package program

import "sync"

// An outputEnd keeps the last bytes that were written to it. It is safe for concurrent use.
type outputEnd struct {
	size int

	mu   sync.Mutex
	kept []byte // up to twice the size, so that it is seldom moved
}

func (e *outputEnd) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.kept)+len(p) > 2*e.size {
		e.kept = append(e.kept[:0], last(e.kept, e.size)...)
	}
	e.kept = append(e.kept, last(p, e.size)...)
	return len(p), nil
}

func (e *outputEnd) bytes() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return last(e.kept, e.size)
}
