// Match counts how many times fewer trials it takes to match a value than to minimize the distance from it.
//
// Usage: match [flags] [development | held-out | PROBLEM]...
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bench/trials/score"
)

var (
	firstSeed = flag.Int("first", 0, "the first seed")
	seedCount = flag.Int("seeds", 20, "instances of each problem")
	batchSize = flag.Int("batch", 1, "run this many trials at a time")
)

// speedupCap bounds a problem's ratio both ways, so that no one problem decides the mean.
const speedupCap = 4

func main() {
	flag.Parse()
	for _, name := range flag.Args() {
		var ratios []float64
		for _, p := range problemsNamed(name) {
			ours, theirs := p.progress(matching), p.progress(minimizing)
			lead := score.LogLead(ours, theirs, theirs.SecondHalf()) - score.LogLead(theirs, ours, ours.SecondHalf())
			ratio := score.Capped(lead/2, speedupCap)
			ratios = append(ratios, ratio)
			fmt.Printf("%-20s %.2f  ends %.3g tolerances away, against %.3g\n",
				p.name, ratio, math.Exp(ours.Final()), math.Exp(theirs.Final()))
		}
		fmt.Printf("%-20s %.2f\n", "geometric mean", stat.GeometricMean(ratios, nil))
	}
}

func problemsNamed(name string) []problem {
	suites := map[string][]problem{"development": development, "held-out": heldOut}
	for _, p := range slices.Concat(development, heldOut) {
		suites[p.name] = []problem{p}
	}
	if suites[name] == nil {
		log.Fatalf("there is no %s", name)
	}
	return suites[name]
}
