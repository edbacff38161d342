package surrogate

import (
	"fmt"
	"runtime/debug"
	"sync"
)

var installedMemory = sync.OnceValue(systemMemory)

// checkMemory refuses at once what would otherwise end the process much later.
func checkMemory(n int) error {
	const gigabyte = 1e9
	// A fit holds two triangles and a classifier three; the collector needs room as well.
	need := 2 * 8 * float64(n) * float64(n)
	if need < gigabyte/16 {
		return nil
	}
	if have := min(float64(installedMemory()), float64(debug.SetMemoryLimit(-1))); need > have {
		return fmt.Errorf("%d points need %.3g GB of memory, and there are %.3g GB: use a subset of them", n, need/gigabyte, have/gigabyte)
	}
	return nil
}
