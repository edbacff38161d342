//go:build unix

package main

// This file draws combinations of features, and holds docs/reference/combinations.md to the truth.

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/internal/testenv/slow"
)

var (
	randomCombinations = flag.Int("combinations", 0, "draw so many combinations at random, in place of all pairs")
	combinationSeed    = flag.Uint64("combination-seed", 1, "the seed of the combinations")
)

// A feature is named as in the manual's table.
type feature string

const (
	withSource        feature = "from"
	withCost          feature = "cost"
	withConstraint    feature = "constraints"
	withObjectives    feature = "several objectives"
	withMatch         feature = "match"
	withCondition     feature = "when"
	withMixture       feature = "mixture"
	withDescriptors   feature = "descriptors"
	withContext       feature = "context"
	withWorkloads     feature = "workloads"
	withNoise         feature = "noise"
	withRepeats       feature = "repeats"
	withEarlyStopping feature = "early_stopping"
	withTakeBest      feature = "take: best"
	withWorkers       feature = "parallel"
	withKill          feature = "kill"
	withCheckpoint    feature = "checkpoint"
	withCrashes       feature = "crashes"
	withDefaults      feature = "default"
	withStart         feature = "start"
	withTarget        feature = "target"
	withKeep          feature = "keep"
	withConfirm       feature = "tune confirm"
	withSimplify      feature = "tune simplify"
)

var allFeatures = []feature{
	withSource, withCost, withConstraint, withObjectives, withMatch, withCondition, withMixture, withDescriptors,
	withContext, withWorkloads, withNoise, withRepeats, withEarlyStopping, withTakeBest, withWorkers, withKill,
	withCheckpoint, withCrashes, withDefaults, withStart, withTarget, withKeep, withConfirm, withSimplify,
}

// A combination lists features in the order of allFeatures.
type combination []feature

func (c combination) has(f feature) bool { return slices.Contains(c, f) }

func (c combination) without(unwanted ...feature) combination {
	return slices.DeleteFunc(slices.Clone(c), combination(unwanted).has)
}

func (c combination) pairs() (pairs [][2]feature) {
	for i, first := range c {
		for _, second := range c[i+1:] {
			pairs = append(pairs, [2]feature{first, second})
		}
	}
	return pairs
}

// A refusedPair is a row of the manual's table.
type refusedPair struct {
	this, with feature
	reason     string
}

type refusedPairs []refusedPair

func readRefusedPairs(t *testing.T) (table refusedPairs) {
	t.Helper()
	for line := range strings.Lines(project{t, root}.read("docs/reference/combinations.md")) {
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		cells := strings.Split(strings.ReplaceAll(strings.Trim(line, "| .\n"), "`", ""), " | ")
		row := refusedPair{this: feature(cells[0]), with: feature(cells[1]), reason: strings.ToLower(cells[2])}
		if !slices.Contains(allFeatures, row.this) || !slices.Contains(allFeatures, row.with) {
			t.Fatalf("the manual refuses a feature that is not drawn: %s", line)
		}
		table = append(table, row)
	}
	return table
}

// in gives the rows that apply to a combination.
func (table refusedPairs) in(c combination) refusedPairs {
	return slices.DeleteFunc(slices.Clone(table), func(row refusedPair) bool {
		return !c.has(row.this) || !c.has(row.with)
	})
}

func drawCombination(random *rand.Rand) combination {
	share := 0.2 + 0.6*random.Float64() // so that some have few features, and some most
	return slices.DeleteFunc(slices.Clone(allFeatures), func(feature) bool { return random.Float64() > share })
}

// drawAllowed drops one feature of each refused pair.
func drawAllowed(random *rand.Rand, table refusedPairs) combination {
	c := drawCombination(random)
	for rows := table.in(c); len(rows) > 0; rows = table.in(c) {
		c = c.without([]feature{rows[0].this, rows[0].with}[random.IntN(2)])
	}
	return c
}

// drawAllPairs gives each refused pair alone, and a greedy covering array of all the others.
func drawAllPairs(random *rand.Rand, table refusedPairs) (drawn []combination) {
	uncovered := map[[2]feature]bool{}
	for _, pair := range combination(allFeatures).pairs() {
		if len(table.in(pair[:])) > 0 {
			drawn = append(drawn, pair[:])
		} else {
			uncovered[pair] = true
		}
	}
	countNew := func(c combination) int {
		return len(slices.DeleteFunc(c.pairs(), func(pair [2]feature) bool { return !uncovered[pair] }))
	}
	for len(uncovered) > 0 {
		const tries = 50 // for each combination
		candidates := make([]combination, tries)
		for i := range candidates {
			candidates[i] = drawAllowed(random, table)
		}
		best := slices.MaxFunc(candidates, func(a, b combination) int { return countNew(a) - countNew(b) })
		if countNew(best) > 0 {
			drawn = append(drawn, best)
		}
		for _, pair := range best.pairs() {
			delete(uncovered, pair)
		}
	}
	return drawn
}

func drawAtRandom(random *rand.Rand, table refusedPairs, count int) (drawn []combination) {
	const oneUncheckedIn = 10 // about half of these are refused
	for i := range count {
		if i%oneUncheckedIn == 0 {
			drawn = append(drawn, drawCombination(random))
		} else {
			drawn = append(drawn, drawAllowed(random, table))
		}
	}
	return drawn
}

func TestFeaturesWorkTogether(t *testing.T) {
	slow.SkipIfShort(t)
	table := readRefusedPairs(t)
	random := rand.New(rand.NewPCG(*combinationSeed, 0))
	drawn := drawAllPairs(random, table)
	if *randomCombinations > 0 {
		drawn = drawAtRandom(random, table, *randomCombinations)
	}
	for i, features := range drawn {
		seed := random.Uint64N(1 << 31)
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			t.Logf("%q", features)
			newCombinedStudy(t, features, seed).exercise(table.in(features))
		})
	}
}
