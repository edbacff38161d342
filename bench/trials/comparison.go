package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bench/internal/fatal"
	"github.com/tune/tune/bench/trials/score"
)

// speedupCap bounds a problem's speed-up both ways.
const speedupCap = 4

// A comparison sets our runs on some problems beside those of the peers.
type comparison struct {
	selection
	records records
}

// progress averages some runs on a problem. Until its first success, a run stands at the worst regret that any met.
func (c comparison) progress(problem string, runs []score.Run) score.Curve {
	return score.Progress(runs, c.suite[problem]().Tolerance, c.records.worst(problem))
}

func (c comparison) progressOf(optimizer, problem string) score.Curve {
	return c.progress(problem, c.records[optimizer][problem])
}

// printSpeedups prints how many times fewer trials we need than each peer, for the levels that it holds in the
// second half of the budget.
func (c comparison) printSpeedups(suggestionTimes map[string]time.Duration) {
	peers := c.records.peersOn(c.names[0])
	speedups := map[string][]float64{}
	out := newColumns(os.Stdout)
	fmt.Fprintf(out, "problem\tms\tfinal regret\t%s\n", strings.Join(peers, "\t"))
	for _, name := range c.names {
		ours := c.progressOf(ourName, name)
		fmt.Fprintf(out, "%s\t%.1f\t%.3g", name, suggestionTimes[name].Seconds()*1e3, math.Exp(ours.Final()))
		for _, peer := range peers {
			theirs := c.progressOf(peer, name)
			speedup := score.Capped(score.LogLead(ours, theirs, theirs.SecondHalf()), speedupCap)
			speedups[peer] = append(speedups[peer], speedup)
			fmt.Fprintf(out, "\t%.2f", speedup)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprint(out, "geometric mean\t\t")
	for _, peer := range peers {
		fmt.Fprintf(out, "\t%.2f", stat.GeometricMean(speedups[peer], nil))
	}
	fmt.Fprintln(out)
	fatal.Check(out.Flush())
}

// printBesideRandom prints our final regret and that of random draws, for problems on which no peer is recorded.
func (c comparison) printBesideRandom(suggestionTimes map[string]time.Duration) {
	out := newColumns(os.Stdout)
	fmt.Fprintln(out, "problem\tms\tfinal regret\tof random draws")
	for _, name := range c.names {
		ours := math.Exp(c.progressOf(ourName, name).Final())
		theirs := math.Exp(c.progressOf(randomName, name).Final())
		fmt.Fprintf(out, "%s\t%.1f\t%.3g\t%.3g\n", name, suggestionTimes[name].Seconds()*1e3, ours, theirs)
	}
	fatal.Check(out.Flush())
}

// printRounds prints how many times fewer rounds batches need than single trials, for the levels that single
// trials hold from a quarter of the budget to half of it. Batches have the same budget, so they can reach those.
func (c comparison) printRounds(batched map[string][]score.Run, batch int) {
	var speedups []float64
	for _, name := range c.names {
		var rounds []score.Run
		for _, run := range batched[name] {
			rounds = append(rounds, run.ByRound(batch))
		}
		single := c.progressOf(ourName, name)
		levels := single[len(single)/4 : len(single)/2]
		speedup := math.Exp(score.LogLead(c.progress(name, rounds), single, levels))
		speedups = append(speedups, speedup)
		fmt.Printf("%-22s %.2f times fewer rounds\n", name, speedup)
	}
	fmt.Printf("%-22s %.2f\n", "geometric mean", stat.GeometricMean(speedups, nil))
}
