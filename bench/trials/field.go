package main

import (
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/internal/fatal"
	"github.com/tune/tune/bench/trials/field"
)

// compareInField scores the search on the named problems of the field benchmark.
func compareInField(names []string) {
	chosen := chooseFieldProblems(names)
	peers := fatal.Must(field.ReadPeers(*fieldFolder, chosen))
	var earlier field.Runs
	if *againstFile != "" {
		_, earlier = readFieldRuns(*againstFile, chosen) // first, as -save may replace the file
	}

	name := ourName
	var ours field.Runs
	if *scoreFile != "" {
		name, ours = readFieldRuns(*scoreFile, chosen)
	} else {
		ours = runInField(chosen)
	}
	delete(peers, name)

	fatal.Check(field.PrintSpeedups(os.Stdout, chosen, ours, peers))
	fatal.Check(field.PrintSummary(os.Stdout, chosen, ours))
	if earlier != nil {
		fatal.Check(field.PrintChange(os.Stdout, chosen, ours, earlier))
	}
}

func chooseFieldProblems(names []string) []field.Problem {
	all := fatal.Must(field.ReadProblems(*fieldFolder))
	for _, name := range names {
		if !slices.ContainsFunc(all, func(p field.Problem) bool { return p.IsCalled(name) }) {
			log.Fatalf("there is no %s among the field's suites %s", name, strings.Join(field.Suites, " and "))
		}
	}
	var chosen []field.Problem
	for _, p := range all {
		named := len(names) == 0 || slices.ContainsFunc(names, p.IsCalled)
		leftOut := *onlyExact && !p.Exact() || *onlyNearest && p.Exact()
		if named && !leftOut {
			chosen = append(chosen, p)
		}
	}
	if len(chosen) == 0 {
		log.Fatal("no problem is left to run")
	}
	return chosen
}

// readFieldRuns returns the one optimizer of a file, and its runs.
func readFieldRuns(path string, chosen []field.Problem) (string, field.Runs) {
	records := field.Records{}
	fatal.Check(records.ReadFile(path, chosen))
	names := slices.Collect(maps.Keys(records))
	if len(names) != 1 {
		log.Fatalf("%s must have one optimizer's runs on these problems, and has those of %d", path, len(names))
	}
	return names[0], records[names[0]]
}

func runInField(chosen []field.Problem) field.Runs {
	var campaigns []campaign
	for _, p := range chosen {
		table := fatal.Must(field.ReadTable(*fieldFolder, p))
		for _, seed := range chosenSeeds() {
			campaigns = append(campaigns, fieldCampaign(p, table, seed))
		}
	}
	var lines strings.Builder
	for i, result := range runAll(campaigns) {
		p := chosen[i / *seedCount]
		lines.WriteString(field.Line(ourName, p, campaigns[i].seed, result.regrets))
	}
	if *saveFile != "" {
		fatal.Check(os.WriteFile(*saveFile, []byte(lines.String()), 0o644))
	}

	// The lines are scored, with their rounding, so that a saved file gives the same figures.
	records := field.Records{}
	fatal.Check(records.Parse(lines.String(), chosen))
	return records[ourName]
}

func fieldCampaign(p field.Problem, table *field.Table, seed int) campaign {
	return campaign{
		name:       p.Name,
		seed:       seed,
		space:      p.Space(seed),
		objectives: 1,
		budget:     p.Budget,
		tolerance:  p.Tolerance,
		batch:      *batchSize,
		evaluate: func(setting bayesopt.Point) ([]float64, float64) {
			value, regret, err := table.Measure(setting)
			fatal.Check(err)
			if math.IsNaN(value) {
				return nil, regret
			}
			return []float64{value}, regret
		},
	}
}
