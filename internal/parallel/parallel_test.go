package parallel

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestEachTaskRunsOnceAndAPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	runs := make([]int, 1000)
	defer func() {
		if cause := recover(); cause != "task 7" || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
			t.Errorf("the panic is %v, and tasks ran %d to %d times", cause, slices.Min(runs), slices.Max(runs))
		}
	}()
	For(len(runs), time.Second, func(i int) {
		if runs[i]++; i == 7 {
			panic("task 7")
		}
	})
}
