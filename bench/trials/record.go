package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/trials/problems"
)

// record runs a Python peer on each instance, and prints its curves. It reports on standard
// error how long the peer's suggestions took, beside ours on the same instances.
func record(python, peer string, suite problems.Suite, names []string, firstSeed, seeds int) {
	process := exec.CommandContext(context.Background(), python, "bench/trials/peers.py", peer)
	process.Stderr = os.Stderr
	to, from := json.NewEncoder(must(process.StdinPipe())), json.NewDecoder(must(process.StdoutPipe()))
	must(0, process.Start())
	for _, name := range names {
		total, ours := 0.0, 0.0
		for seed := firstSeed; seed < firstSeed+seeds; seed++ {
			p, evaluate := suite.Instance(name, seed)
			must(0, to.Encode(struct {
				problems.Problem
				Seed int
			}{p, seed}))
			regrets := make([]float64, p.Budget)
			for i := range regrets {
				var suggestion struct {
					Setting problems.Setting
					Seconds float64
				}
				must(0, from.Decode(&suggestion))
				outcomes, regret := evaluate(suggestion.Setting)
				regrets[i], total = regret, total+suggestion.Seconds/float64(seeds*p.Budget)
				must(0, to.Encode(outcomes))
			}
			fmt.Println(curveLine(peer, name, seed, regrets))
			time.Sleep(300 * time.Millisecond) // the peer's threads spin for a while
			_, each := campaign(suite, name, seed, 1, true, bayesopt.Options{})
			ours += each.Seconds() / float64(seeds)
		}
		fmt.Fprintf(os.Stderr, "%s on %s: %.1f ms a suggestion, and tune %.1f: a ratio of %.1f\n", peer, name, 1e3*total, 1e3*ours, total/ours)
	}
}
