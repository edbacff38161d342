package history

import (
	"reflect"
	"sync"
)

// A Cache keeps what is costly to work out, for as long as a definition holds. The zero value is ready for use.
type Cache struct {
	mu     sync.Mutex
	values map[reflect.Type]any
}

// Cached returns the cache's one value of a type, and computes it if there is none. A nil cache keeps nothing.
func Cached[T any](c *Cache, compute func() (T, error)) (T, error) {
	if c == nil {
		return compute()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if value, isKnown := c.values[reflect.TypeFor[T]()].(T); isKnown {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	if c.values == nil {
		c.values = map[reflect.Type]any{}
	}
	c.values[reflect.TypeFor[T]()] = value
	return value, nil
}
