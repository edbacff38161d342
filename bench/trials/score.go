package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tune/tune/bench/trials/problems"
)

func (all runs) progressOn(suite problems.Suite, name string, curves [][]float64) []float64 {
	return progress(curves, suite[name]().Tolerance, all.worst(name))
}

// peersOn lists the other optimizers that have runs on a problem.
func (all runs) peersOn(name string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(peer string) bool { return peer == "tune" || all[peer][name] == nil })
}

// printScores prints our speed-up in trials over each peer.
func printScores(all runs, suite problems.Suite, names []string, times map[string]time.Duration) {
	out, peers := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0), all.peersOn(names[0])
	means := make([]float64, len(peers))
	fmt.Fprintf(out, "problem\tms\tfinal regret\t%s\n", strings.Join(peers, "\t"))
	for _, name := range names {
		ours := all.progressOn(suite, name, all["tune"][name])
		fmt.Fprintf(out, "%s\t%.1f\t%.3g", name, times[name].Seconds()*1e3, math.Exp(ours[len(ours)-1]))
		for i, peer := range peers {
			speedup := logSpeedup(ours, all.progressOn(suite, name, all[peer][name]))
			means[i] += speedup / float64(len(names))
			fmt.Fprintf(out, "\t%.2f", math.Exp(speedup))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprint(out, "geometric mean\t\t")
	for _, mean := range means {
		fmt.Fprintf(out, "\t%.2f", math.Exp(mean))
	}
	fmt.Fprintln(out)
	must(0, out.Flush())
}

// printRounds prints how many times fewer rounds batches need than single trials, for the levels that single
// trials hold from a quarter of the budget to half of it. Batches have the same budget, so they can reach those.
func printRounds(all runs, batched map[string][][]float64, suite problems.Suite, names []string) {
	total := 0.0
	for _, name := range names {
		var rounds [][]float64
		for _, regrets := range batched[name] {
			rounds = append(rounds, byRound(regrets, *batch))
		}
		single, together := all.progressOn(suite, name, all["tune"][name]), all.progressOn(suite, name, rounds)
		sum, levels := 0.0, single[len(single)/4:len(single)/2]
		for _, level := range levels {
			needed := trialsTo(level, together)
			if needed == 0 {
				level, needed = together[len(together)-1], float64(len(together))
			}
			sum += math.Log(trialsTo(level, single)/needed) / float64(len(levels))
		}
		total += sum / float64(len(names))
		fmt.Printf("%-22s %.2f times fewer rounds\n", name, math.Exp(sum))
	}
	fmt.Printf("%-22s %.2f\n", "geometric mean", math.Exp(total))
}
