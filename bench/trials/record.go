package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"github.com/tune/tune/bench/trials/problems"
)

// record runs a Python peer on each instance, and prints its curves. It reports on standard
// error how long the peer's suggestions took.
func record(python, peer string, suite problems.Suite, names []string, firstSeed, seeds int) {
	process := exec.CommandContext(context.Background(), python, "bench/trials/peers.py", peer)
	process.Stderr = os.Stderr
	to, from := json.NewEncoder(must(process.StdinPipe())), json.NewDecoder(must(process.StdoutPipe()))
	must(0, process.Start())
	for _, name := range names {
		total := 0.0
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
		}
		fmt.Fprintf(os.Stderr, "%s on %s: %.1f ms a suggestion\n", peer, name, 1e3*total)
	}
}
