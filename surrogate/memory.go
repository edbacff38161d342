package surrogate

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// installedMemory is the least of the machine's memory, and the limits of the process's cgroup and those above it.
var installedMemory = sync.OnceValue(func() uint64 {
	least := uint64(math.MaxUint64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := source(); err == nil { // an error says that this source sets no limit
			least = min(least, limit)
		}
	}
	return least
})

const (
	gigabyte      = 1e9
	bytesPerEntry = 8
	// An exact fit holds two triangles and a classifier three, and the garbage collector needs room as well.
	exactMatrices = 2
	// A sparse fit holds matrices of the inducing points, most of them while it chooses those.
	sparseMatrices = 12
	// smallModel is a size that fits anywhere, so that most models never read the limits.
	smallModel = gigabyte / 16
)

// useFewerPoints is the remedy where there is no sparse model.
const useFewerPoints = "use a subset of them"

// checkMemory refuses at once a number of points that would otherwise end the process much later.
func checkMemory(n int, matrices float64, remedy string) error {
	need := matrices * bytesPerEntry * float64(n) * float64(n)
	if need < smallModel {
		return nil
	}
	goLimit := debug.SetMemoryLimit(-1) // a negative argument only reads it
	have := min(float64(installedMemory()), float64(goLimit))
	if need > have {
		return fmt.Errorf("%d points need %.3g GB of memory, and there are %.3g GB: %s",
			n, need/gigabyte, have/gigabyte, remedy)
	}
	return nil
}
