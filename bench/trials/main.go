// Trials measures how many trials the search needs, beside recorded runs of its peers.
// Run it from the top of the checkout; docs/method.md gives the commands and the method.
//
// Usage:
//
//	trials [flags] SUITE[/PROBLEM]...
//	trials -field FOLDER [flags] [SUITE | SUITE/PROBLEM | TABLE | FAMILY]...
package main

import (
	"flag"
	"io"
	"log"
	"slices"
	"text/tabwriter"
)

// The names, among the optimizers, of this module's search and of its random sampler.
const (
	ourName    = "tune"
	randomName = "random"
)

// How campaigns are run.
var (
	firstSeed       = flag.Int("first", 0, "the first seed")
	seedCount       = flag.Int("seeds", 20, "instances of each problem")
	batchSize       = flag.Int("batch", 1, "run this many trials at a time; without -field, compare the rounds")
	acquisitionName = flag.String("acquisition", "", "ucb or pi, in place of the default")
	kernelName      = flag.String("kernel", "", "rbf or matern52, in place of the default")
	trace           = flag.Bool("trace", false, "print each run's settings and regrets")
)

// For the suites of this module.
var (
	yardstickFolder = flag.String("yardstick", "", "a `folder` with the yardstick's tables/ and its peers' curves/")
	recordedPeer    = flag.String("record", "", "print the curves of optuna-gp or optuna-tpe, run by $PYTHON")
	plotFile        = flag.String("plot", "", "a PNG `file` for the convergence plot")
)

// For the field benchmark.
var (
	fieldFolder = flag.String("field", "", "run the field benchmark, whose problems.json is in this `folder`")
	onlyExact   = flag.Bool("exact", false, "with -field, only the exact tables")
	onlyNearest = flag.Bool("nearest", false, "with -field, only the nearest-row tables")
	saveFile    = flag.String("save", "", "with -field, write the runs to this `file`")
	againstFile = flag.String("against", "", "with -field, also compare with the runs in this `file`")
	scoreFile   = flag.String("score", "", "with -field, run nothing and score the runs in this `file`")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *seedCount < 1 || *batchSize < 1 {
		log.Fatal("-seeds and -batch must be at least 1")
	}
	if *scoreFile != "" {
		refuseFlags("with -score", "save", "seeds", "first", "trace")
	}
	if *fieldFolder != "" {
		refuseFlags("with -field", "yardstick", "record", "plot")
		compareInField(flag.Args())
		return
	}
	refuseFlags("without -field", "exact", "nearest", "save", "against", "score")
	compareOnSuites(flag.Args())
}

// refuseFlags ends the program if a flag is set that would have no effect.
func refuseFlags(when string, names ...string) {
	flag.Visit(func(set *flag.Flag) {
		if slices.Contains(names, set.Name) {
			log.Fatalf("-%s has no effect %s", set.Name, when)
		}
	})
}

func chosenSeeds() []int {
	seeds := make([]int, *seedCount)
	for i := range seeds {
		seeds[i] = *firstSeed + i
	}
	return seeds
}

func newColumns(w io.Writer) *tabwriter.Writer {
	return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
}
