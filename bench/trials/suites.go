package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/internal/fatal"
	"github.com/tune/tune/bench/trials/problems"
	"github.com/tune/tune/bench/trials/score"
)

var suites = map[string]problems.Suite{
	"yardstick":            problems.Yardstick,
	"development":          problems.Development,
	"held-out":             problems.HeldOut,
	"long":                 problems.Long,
	"models":               problems.Models,
	"conditions":           problems.Conditions,
	"constraints":          problems.Constraints,
	"fronts":               problems.Fronts,
	"held-out-conditions":  problems.HeldOutConditions,
	"held-out-constraints": problems.HeldOutConstraints,
	"held-out-fronts":      problems.HeldOutFronts,
	"three-objectives":     problems.ThreeObjectives,
}

// A selection is some problems of one suite.
type selection struct {
	suite problems.Suite
	names []string
}

// compareOnSuites scores the search on each argument: a suite of this module, or one of its problems.
func compareOnSuites(arguments []string) {
	if len(arguments) == 0 {
		known := slices.Sorted(maps.Keys(suites))
		log.Fatalf("name suites, or problems as SUITE/PROBLEM: %s", strings.Join(known, ", "))
	}
	recorded := records{}
	recorded.readFolder("bench/trials/curves")
	if *yardstickFolder != "" {
		tables := fatal.Must(problems.Tables(filepath.Join(*yardstickFolder, "tables")))
		maps.Copy(problems.Yardstick, tables)
		recorded.readFolder(filepath.Join(*yardstickFolder, "curves"))
	}
	for _, argument := range arguments {
		chosen := selectProblems(argument)
		if *recordedPeer != "" {
			chosen.record(os.Getenv("PYTHON"), *recordedPeer)
		} else {
			chosen.compare(recorded)
		}
	}
}

func selectProblems(argument string) selection {
	suiteName, problemName, _ := strings.Cut(argument, "/")
	suite := suites[suiteName]
	if suite == nil || problemName != "" && suite[problemName] == nil {
		log.Fatalf("there is no %s", argument)
	}
	if problemName != "" {
		return selection{suite: suite, names: []string{problemName}}
	}
	return selection{suite: suite, names: slices.Sorted(maps.Keys(suite))}
}

func (s selection) compare(recorded records) {
	ours, suggestionTimes := s.run(func(*campaign) {})
	c := comparison{selection: s, records: maps.Clone(recorded)}
	c.records[ourName] = ours
	if len(c.records.peersOn(s.names[0])) > 0 {
		c.printSpeedups(suggestionTimes)
	} else {
		c.records[randomName], _ = s.run(drawAtRandom)
		c.printBesideRandom(suggestionTimes)
	}
	if *batchSize > 1 {
		batched, _ := s.run(func(c *campaign) { c.batch = *batchSize })
		c.printRounds(batched, *batchSize)
	}
	if *plotFile != "" {
		fatal.Check(c.plot(*plotFile))
	}
}

func drawAtRandom(c *campaign) {
	c.atRandom = true
}

// run adjusts and runs each campaign. It returns each problem's runs, and the mean time of a suggestion on it.
func (s selection) run(adjust func(*campaign)) (map[string][]score.Run, map[string]time.Duration) {
	var campaigns []campaign
	for _, name := range s.names {
		for _, seed := range chosenSeeds() {
			c := suiteCampaign(s.suite, name, seed)
			adjust(&c)
			campaigns = append(campaigns, c)
		}
	}
	runs := map[string][]score.Run{}
	suggestionTimes := map[string]time.Duration{}
	for i, result := range runAll(campaigns) {
		name := campaigns[i].name
		runs[name] = append(runs[name], result.regrets)
		suggestionTimes[name] += result.suggestionTime / time.Duration(*seedCount)
	}
	return runs, suggestionTimes
}

func suiteCampaign(suite problems.Suite, name string, seed int) campaign {
	p, evaluate := suite.Instance(name, seed)
	return campaign{
		name:        name,
		seed:        seed,
		space:       spaceOf(p),
		objectives:  p.Objectives,
		constraints: p.Constraints,
		budget:      p.Budget,
		tolerance:   p.Tolerance,
		batch:       1,
		evaluate: func(point bayesopt.Point) ([]float64, float64) {
			setting := problems.Setting{}
			for name, value := range point {
				setting[name] = fmt.Sprint(value)
			}
			return evaluate(setting)
		},
	}
}

func spaceOf(p problems.Problem) bayesopt.Space {
	var space bayesopt.Space
	for _, param := range p.Params {
		spec := bayesopt.Spec{
			Name:    param.Name,
			Kind:    bayesopt.Kind(param.Type),
			Min:     param.Min,
			Max:     param.Max,
			Log:     param.Log,
			Ordered: param.Ordered,
		}
		for _, value := range param.Values {
			spec.Values = append(spec.Values, value)
		}
		if param.Parent != "" {
			parent := bayesopt.Choice(param.Parent, "")
			spec.When = &bayesopt.Rule{Holds: parent.Is(param.Under...)}
		}
		space = append(space, spec)
	}
	return space
}
