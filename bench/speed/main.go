// Speed times this module beside its Python peers, turn by turn and on the same data.
//
// Usage, from the top of the checkout: speed PYTHON [SUITE...]
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/tune/tune/bench/internal/peer"
	"github.com/tune/tune/internal/simd"
)

// How long a piece of work is repeated. peers.py has the same constants.
const (
	leastSeconds  = 0.3 // so that quick work is called often
	leastCalls    = 5   // for a median that a cold first call does not move
	enoughSeconds = 10  // slow work varies little, and needs fewer calls
)

// A task is one piece of work, as peers.py takes it.
type task struct {
	Peer     string
	Work     string
	Kernel   string
	N        int // the number of points
	Dim      int
	Outputs  int // if there are several
	Inducing int
	Calls    int // of Ask and Tell
}

// A reply holds the peer's outcome and the data that it used.
type reply struct {
	Seconds    float64
	Threads    int    // all the cores or one, whichever was quicker
	BLAS       string // the kernels that OpenBLAS has chosen
	Likelihood float64
	X          [][]float64
	Y          []float64
	Outputs    [][]float64
	Queries    [][]float64
	Truth      []float64  // the function at the queries, without noise
	Progress   []progress // of a sparse fit
}

// A timing is the outcome of our side of a task.
type timing struct {
	seconds     float64
	remark      string
	peerSeconds float64 // if not zero, the part of the peer's time that did as much
}

// A suite lists tasks, and does our side of them.
type suite struct {
	tasks func() []task
	ours  func(task, reply) timing
}

var suites = map[string]suite{
	"goals":    {tasks: goalTasks, ours: timeGoal},
	"sparse":   {tasks: sparseTasks, ours: timeSparseFit},
	"cholesky": {tasks: choleskyTasks, ours: timeCholesky},
	"gp":       {tasks: gpTasks, ours: timeGP},
	"kernels":  {tasks: kernelTasks, ours: timeGP},
	"suggest":  {tasks: suggestTasks, ours: timeSuggest},
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: speed PYTHON goals|sparse|cholesky|gp|kernels|suggest...")
	}
	peers := peer.Start(os.Args[1], "bench/speed/peers.py")
	paths := simd.Paths()
	fmt.Println("tune runs on", paths[len(paths)-1].Name)
	fmt.Printf("%-18s %-10s %6s %4s  %-13s %-11s %7s %11s %11s %7s\n",
		"work", "kernel", "n", "dim", "peer", "its BLAS", "threads", "peer ms", "tune ms", "ratio")
	for _, name := range os.Args[2:] {
		s, known := suites[name]
		if !known {
			log.Fatalf("there is no suite named %q", name)
		}
		for _, t := range s.tasks() {
			var theirs reply
			peers.Send(t)
			peers.Receive(&theirs)
			runtime.GC()
			time.Sleep(peer.SettlingTime)
			ours := s.ours(t, theirs)
			peerSeconds := cmp.Or(ours.peerSeconds, theirs.Seconds)
			fmt.Printf("%-18s %-10s %6d %4d  %-13s %-11s %7d %11.4f %11.4f %7.2f  %s\n",
				t.Work, t.Kernel, t.N, t.Dim, t.Peer, theirs.BLAS, theirs.Threads,
				peerSeconds*1e3, ours.seconds*1e3, peerSeconds/ours.seconds, ours.remark)
		}
	}
}

func medianSeconds(call func()) float64 {
	var seconds []float64
	total := 0.0
	for needsAnotherCall(len(seconds), total) {
		start := time.Now()
		call()
		elapsed := time.Since(start).Seconds()
		seconds = append(seconds, elapsed)
		total += elapsed
	}
	slices.Sort(seconds)
	return (seconds[len(seconds)/2] + seconds[(len(seconds)-1)/2]) / 2
}

func needsAnotherCall(calls int, seconds float64) bool {
	if calls < leastCalls {
		return seconds < enoughSeconds
	}
	return seconds < leastSeconds
}
