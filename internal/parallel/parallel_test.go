package parallel

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

// Helpers pass from job to job, and tasks wait for earlier ones, both awake and asleep.
func TestCallersShareHelpersWithoutLosingATask(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	For(3, time.Second, func(int) {
		for round := range 300 {
			Wake()
			var order []int
			done := []chan struct{}{make(chan struct{}), make(chan struct{}), make(chan struct{})}
			For(len(done), time.Duration(round)*time.Microsecond, func(i int) {
				if i > 0 {
					Await(done[i-1])
				} else if round%50 == 0 {
					time.Sleep(5 * patience)
				}
				order = append(order, i)
				close(done[i])
			})
			if !slices.Equal(order, []int{0, 1, 2}) {
				t.Errorf("round %d: the tasks ended as %v", round, order)
			}
		}
	})
}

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
