package main

import (
	"fmt"
	"log"
	"math"
	"time"

	"github.com/tune/tune/bench/internal/peer"
	"github.com/tune/tune/bench/trials/problems"
	"github.com/tune/tune/bench/trials/score"
)

// record runs a Python peer on each instance, and prints its curves. It reports on standard
// error how long the peer's suggestions took, beside ours on the same instances.
func (s selection) record(python, peerName string) {
	process := peer.Start(python, "bench/trials/peers.py", peerName)
	for _, name := range s.names {
		var theirTime, ourTime time.Duration
		for _, seed := range chosenSeeds() {
			theirs := runPeer(process, s.suite, name, seed)
			fmt.Println(curveLine(peerName, name, seed, theirs.regrets))
			theirTime += theirs.suggestionTime / time.Duration(*seedCount)
			time.Sleep(peer.SettlingTime)

			ours := suiteCampaign(s.suite, name, seed)
			ours.tolerance = math.Inf(-1) // the peer, too, spends the whole budget
			ourTime += ours.run().suggestionTime / time.Duration(*seedCount)
		}
		log.Printf("%s on %s: %.1f ms a suggestion, and tune %.1f: a ratio of %.1f",
			peerName, name, 1e3*theirTime.Seconds(), 1e3*ourTime.Seconds(), theirTime.Seconds()/ourTime.Seconds())
	}
}

func runPeer(process peer.Process, suite problems.Suite, name string, seed int) result {
	type request struct {
		problems.Problem
		Seed int
	}
	type suggestion struct {
		Setting problems.Setting
		Seconds float64
	}
	problem, evaluate := suite.Instance(name, seed)
	process.Send(request{Problem: problem, Seed: seed})

	regrets := score.NewRun(problem.Budget)
	var asking time.Duration
	for i := range regrets {
		var next suggestion
		process.Receive(&next)
		asking += time.Duration(next.Seconds * float64(time.Second))
		outcomes, regret := evaluate(next.Setting)
		regrets[i] = regret
		process.Send(outcomes)
	}
	return result{regrets: regrets, suggestionTime: asking / time.Duration(problem.Budget)}
}
