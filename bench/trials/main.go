// Trials measures how many trials the search needs, beside recorded runs of its peers.
// Run it from the top of the checkout; docs/method.md gives the commands and the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/trials/problems"
	"github.com/tune/tune/kernels"
)

var (
	yardstick = flag.String("yardstick", "", "a folder with the yardstick's tables/ and its peers' curves/")
	firstSeed = flag.Int("first", 0, "the first seed")
	seeds     = flag.Int("seeds", 20, "instances of each problem")
	batch     = flag.Int("batch", 1, "also run this many trials at a time, and compare the rounds")
	scorer    = flag.String("acquisition", "", "ucb or pi, in place of the default")
	kernel    = flag.String("kernel", "", "rbf or matern52, in place of the default")
	peer      = flag.String("record", "", "print the curves of optuna-gp or optuna-tpe, run by the interpreter in $PYTHON")
	picture   = flag.String("plot", "", "a PNG file for the convergence plot")
)

func main() {
	flag.Parse()
	suites := map[string]problems.Suite{
		"yardstick": problems.Yardstick, "practice": problems.Practice, "held-out": problems.HeldOut, "long": problems.Long,
		"conditions": problems.Conditions, "constraints": problems.Constraints, "fronts": problems.Fronts,
		"held-out-conditions": problems.HeldOutConditions, "held-out-constraints": problems.HeldOutConstraints, "held-out-fronts": problems.HeldOutFronts,
	}
	all, files := runs{}, must(filepath.Glob("bench/trials/curves/*.txt"))
	if *yardstick != "" {
		maps.Copy(problems.Yardstick, must(problems.Tables(filepath.Join(*yardstick, "tables"))))
		files = append(files, must(filepath.Glob(filepath.Join(*yardstick, "curves", "*.txt")))...)
	}
	for _, file := range files {
		all.read(file)
	}
	if flag.NArg() == 0 {
		log.Fatalf("name suites, or problems as SUITE/PROBLEM: %s", strings.Join(slices.Sorted(maps.Keys(suites)), ", "))
	}
	for _, argument := range flag.Args() {
		name, only, _ := strings.Cut(argument, "/")
		suite := suites[name]
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(suite)), func(n string) bool { return only != "" && n != only })
		switch {
		case len(names) == 0:
			log.Fatalf("there is no %s", argument)
		case *peer != "":
			record(os.Getenv("PYTHON"), *peer, suite, names, *firstSeed, *seeds)
		default:
			compare(all, suite, names)
		}
	}
}

func compare(all runs, suite problems.Suite, names []string) {
	ours, times := runAll(suite, names, 1)
	all["tune"] = ours
	printScores(all, suite, names, times)
	if *batch > 1 {
		batched, _ := runAll(suite, names, *batch)
		printRounds(all, batched, suite, names)
	}
	if *picture != "" {
		must(0, plotProgress(*picture, all, suite, names))
	}
}

// runAll runs a campaign on each core at a time.
func runAll(suite problems.Suite, names []string, batch int) (map[string][][]float64, map[string]time.Duration) {
	options := bayesopt.Options{
		Acquisition: map[string]acquisition.Function{"ucb": acquisition.UCB{}, "pi": acquisition.PI{}}[*scorer],
		Kernel:      map[string]kernels.Kernel{"rbf": kernels.RBF(), "matern52": kernels.Matern52()}[*kernel],
		OnNotice:    func(notice string) { fmt.Fprintln(os.Stderr, notice) },
	}
	curves, times := map[string][][]float64{}, map[string]time.Duration{}
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var (
		mu      sync.Mutex
		running sync.WaitGroup
	)
	for _, name := range names {
		bySeed := make([][]float64, *seeds)
		curves[name] = bySeed
		for i := range bySeed {
			cores <- struct{}{}
			running.Go(func() {
				regrets, each := campaign(suite, name, *firstSeed+i, batch, false, options)
				mu.Lock()
				bySeed[i], times[name] = regrets, times[name]+each/time.Duration(*seeds)
				mu.Unlock()
				<-cores
			})
		}
	}
	running.Wait()
	return curves, times
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
