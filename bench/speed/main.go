// Speed times this module beside its Python peers, turn by turn and on the same data.
//
// Usage, from the top of the checkout: speed PYTHON [SUITE...]
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

// A task is one piece of work, as peers.py takes it.
type task struct {
	Peer, Work, Kernel string
	N, Dim, Calls      int
}

// A reply holds the peer's outcome and the data that it used.
type reply struct {
	Seconds, Likelihood float64
	X, Queries          [][]float64
	Y                   []float64
}

// A suite lists tasks, and does our side of them.
type suite struct {
	tasks func() []task
	ours  func(task, reply) (seconds float64, remark string)
}

var suites = map[string]suite{
	"cholesky": {choleskyTasks, timeCholesky},
	"gp":       {gpTasks, timeGP},
	"kernels":  {kernelTasks, timeGP},
	"suggest":  {suggestTasks, timeSuggest},
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: speed PYTHON cholesky|gp|kernels|suggest...")
	}
	python := exec.CommandContext(context.Background(), os.Args[1], "bench/speed/peers.py")
	python.Stderr = os.Stderr
	requests, replies := json.NewEncoder(must(python.StdinPipe())), json.NewDecoder(must(python.StdoutPipe()))
	must(0, python.Start())
	const row = "%-18v %-10v %6v %4v  %-13v %10v %10v %7v  %v\n"
	fmt.Printf(row, "work", "kernel", "n", "dim", "peer", "peer ms", "tune ms", "ratio", "")
	for _, name := range os.Args[2:] {
		s, ok := suites[name]
		if !ok {
			log.Fatalf("there is no suite named %q", name)
		}
		for _, t := range s.tasks() {
			var r reply
			must(0, requests.Encode(t))
			must(0, replies.Decode(&r))
			runtime.GC()
			time.Sleep(300 * time.Millisecond) // the peer's threads spin for a while
			seconds, remark := s.ours(t, r)
			fmt.Printf(row, t.Work, t.Kernel, t.N, t.Dim, t.Peer,
				fmt.Sprintf("%.3f", r.Seconds*1e3), fmt.Sprintf("%.3f", seconds*1e3), fmt.Sprintf("%.1f", r.Seconds/seconds), remark)
		}
	}
}

// medianSeconds makes at least three calls, unless one takes over two seconds.
func medianSeconds(call func()) float64 {
	var seconds []float64
	for total := 0.0; total < 0.3 || len(seconds) < 3 && total < 2; total += seconds[len(seconds)-1] {
		start := time.Now()
		call()
		seconds = append(seconds, time.Since(start).Seconds())
	}
	slices.Sort(seconds)
	return (seconds[len(seconds)/2] + seconds[(len(seconds)-1)/2]) / 2
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
