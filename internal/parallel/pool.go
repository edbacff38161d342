package parallel

import "sync"

// A Pool lends scratch values to tasks. Unlike a sync.Pool it dies with its owner.
type Pool[T any] struct {
	New  func() T
	mu   sync.Mutex
	idle []T
}

// Get returns an idle value, or else a new one.
func (p *Pool[T]) Get() T {
	p.mu.Lock()
	last := len(p.idle) - 1
	if last < 0 {
		p.mu.Unlock()
		return p.New()
	}
	v := p.idle[last]
	p.idle = p.idle[:last]
	p.mu.Unlock()
	return v
}

// Put takes a value back.
func (p *Pool[T]) Put(v T) {
	p.mu.Lock()
	p.idle = append(p.idle, v)
	p.mu.Unlock()
}
