// System times the product through its interfaces, at sizes from small to far beyond the usual.
//
// Usage, from the top of the checkout: system [suggest] [memory] [commands] [overhead] [workers] [stopping]
//
// TUNE_BENCH_POSTGRES, if set, is the URL of a database to use as well.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

var (
	ctx      = context.Background()
	postgres = os.Getenv("TUNE_BENCH_POSTGRES")
	scratch  string
)

func main() {
	parts := map[string]func(){
		"suggest": suggestions, "memory": memory, "commands": commands, "overhead": overhead, "workers": workers, "stopping": stopping,
	}
	scratch = must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(scratch)
	must(exec.CommandContext(ctx, "go", "build", "-o", scratch, "./cmd/tune", "./examples/network").Output())
	for _, name := range os.Args[1:] {
		if parts[name] == nil {
			log.Printf("there is no part named %q", name)
			continue
		}
		fmt.Println("==", name)
		parts[name]()
	}
}

// A project is a folder with a config.yaml, and a study of a name that is new.
type project string

func newProject(config string) project {
	dir := must(os.MkdirTemp(scratch, ""))
	must(0, os.WriteFile(filepath.Join(dir, "config.yaml"), fmt.Appendf(nil, "name: bench-%d\n%s", time.Now().UnixNano(), config), 0o600))
	return project(dir)
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(scratch, "tune"), args...)
	cmd.Dir = string(p)
	return cmd
}

func (p project) tune(args ...string) []byte {
	output, err := p.command(args...).Output()
	if e, ok := errors.AsType[*exec.ExitError](err); ok {
		log.Fatalf("tune %v: %s", args, e.Stderr)
	}
	return must(output, err)
}

// milliseconds is the mean time of some calls.
func milliseconds(calls int, call func()) float64 {
	start := time.Now()
	for range calls {
		call()
	}
	return time.Since(start).Seconds() * 1e3 / float64(calls)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
