package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

func storages() map[string]string {
	if postgres == "" {
		return map[string]string{"SQLite": "tune.db"}
	}
	return map[string]string{"SQLite": "tune.db", "PostgreSQL": postgres}
}

func commands() {
	fmt.Println("ms from a cold start, on 10,000 trials")
	for name, storage := range storages() {
		for _, dim := range []int{8, 40} {
			config, sheet, setting := "storage: "+storage+"\nminimize: a\nparameters:\n", []byte("a"), []string{"predict"}
			for k := range dim {
				config, sheet = config+fmt.Sprintf("  x%d: {type: float, min: 0, max: 1}\n", k), fmt.Appendf(sheet, ",x%d", k)
				setting = append(setting, fmt.Sprintf("x%d=0.5", k))
			}
			for _, e := range (workload{"floats", dim}).entries(10_000, 1) {
				sheet = fmt.Appendf(sheet, "\n%v", e.Metrics["a"])
				for k := range dim {
					sheet = fmt.Appendf(sheet, ",%.8f", e.Point[fmt.Sprint("x", k)])
				}
			}
			p := newProject(config)
			must(0, os.WriteFile(filepath.Join(string(p), "old.csv"), sheet, 0o600))
			fmt.Printf("%-10s %2d parameters:", name, dim)
			study := string(bytes.Fields(must(os.ReadFile(filepath.Join(string(p), "config.yaml"))))[1])
			for _, args := range [][]string{{"import", "old.csv"}, {"ask"}, {"ask"}, {"best"}, {"status", "--name", study}, setting, {"trials"}, {"report"}} {
				fmt.Printf(" %s %.0f,", args[0], milliseconds(1, func() { p.tune(args...) }))
			}
			fmt.Printf(" of %.1f MB\n", float64(must(os.Stat(filepath.Join(string(p), "report.html"))).Size())/1e6)
		}
	}
}

// overhead runs a constant program, for which there is no model to fit.
func overhead() {
	const trials = 500
	fmt.Printf("tune --version: %.1f ms\n", milliseconds(50, func() { project(scratch).tune("--version") }))
	fmt.Printf("the program alone: %.2f ms\n", milliseconds(trials, func() { must(exec.CommandContext(ctx, "echo", "1").Output()) }))
	for name, storage := range storages() {
		p := newProject(fmt.Sprintf("storage: %s\nparameters: {x: {type: float, min: 0, max: 1}}\nminimize: loss\ntrials: %d\ncommand: echo loss=1 {x}", storage, trials))
		fmt.Printf("a trial on %s, with the program and two syncs: %.2f ms\n", name, milliseconds(1, func() { p.tune("run") })/trials)
		fmt.Printf("tune run on %s with nothing left to do: %.1f ms\n", name, milliseconds(20, func() { p.tune("run") }))
	}
	for kind, line := range map[string]string{"chatter": "INFO loading shard 17 of 4096 from the cache", "metrics": "epoch 3 | loss 0.12345 | acc 91%"} {
		p := newProject("parameters: {x: {type: bool}}\nminimize: loss\ntrials: 1\n" +
			`command: [sh, -c, 'yes "` + line + `" | head -c 1000000000; echo; echo loss 1', "{x}"]`)
		fmt.Printf("a gigabyte of %s: %.0f MB/s\n", kind, 1e6/milliseconds(1, func() { p.tune("run") }))
	}
}

func workers() {
	const trials = 2000
	for name, storage := range storages() {
		for _, count := range []int{1, 8, 64} {
			p := newProject(fmt.Sprintf(`storage: %s
parameters: {x: {type: int, min: -999, max: 999}, y: {type: int, min: -999, max: 999}, z: {type: int, min: -999, max: 999}}
command: sh -c 'echo $(( ({x} - 300) * ({x} - 300) + ({y} + {z}) * ({y} + {z}) + {z} ))'
minimize: value
trials: %d`, storage, trials))
			elapsed := milliseconds(1, func() {
				var running sync.WaitGroup
				for range count {
					running.Go(func() { p.tune("run") })
				}
				running.Wait()
			})
			fmt.Printf("%-10s %2d workers: %.0f trials a second\n", name, count, trials/elapsed*1e3)
		}
	}
}
