// Package simdtest runs tests on every code path of the processor.
package simdtest

import (
	"testing"

	"github.com/tune/tune/internal/simd"
)

// EachPath runs test once for each of simd.Paths, and leaves the fastest in use.
func EachPath(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, path := range simd.Paths() {
		path.Use()
		t.Run(path.Name, test)
	}
}
