// System times the product through its interfaces, at sizes from small to far beyond the usual.
//
// Usage, from the top of the checkout: system [suggest] [memory] [commands] [overhead] [workers] [stopping]
// [cutoffs] [cutoffs-cpu]
//
// TUNE_BENCH_POSTGRES, if set, is the URL of a database to use as well.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"
)

var ctx = context.Background()

// scratch is the folder that holds the built programs and the projects.
var scratch string

var parts = map[string]func(){
	"suggest":  timeSuggestions,
	"memory":   measureMemory,
	"commands": timeCommands,
	"overhead": timeOverhead,
	"workers":  timeWorkers,
	"stopping": compareStopping,

	"cutoffs":     func() { compareCutOffs("wall_time") },
	"cutoffs-cpu": func() { compareCutOffs("cpu_time") },
}

func main() {
	scratch = must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(scratch)
	must(exec.CommandContext(ctx, "go", "build", "-o", scratch, "./cmd/tune", "./examples/network").Output())
	for _, name := range os.Args[1:] {
		part, known := parts[name]
		if !known {
			log.Printf("there is no part named %q", name)
			continue
		}
		fmt.Println("==", name)
		part()
	}
}

// milliseconds is the mean time of some calls.
func milliseconds(calls int, call func()) float64 {
	start := time.Now()
	for range calls {
		call()
	}
	return time.Since(start).Seconds() * 1e3 / float64(calls)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
