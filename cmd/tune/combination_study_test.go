//go:build unix

package main

// This file turns a combination of features into a study, and runs its campaign.

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
)

// The numbers of a combined study that its checks need too.
const (
	combinedBudget  = 12 // about half of which a model chooses
	combinedWorkers = 3
	combinedSteps   = 6 // as in the program
	combinedGrace   = 2
	largestSize     = 40
	matchedLoss     = 6
	targetLoss      = 2.5
	targetOfMatch   = 6.05
	keptTrials      = 2
)

type combinedStudy struct {
	project
	combination
	seed uint64
}

func newCombinedStudy(t *testing.T, features combination, seed uint64) combinedStudy {
	t.Helper()
	s := combinedStudy{project: project{t, t.TempDir()}, combination: features, seed: seed}
	s.write("program.awk", project{t, "testdata"}.read("combination.awk"))
	s.write("kinds.csv", "kind,weight,polarity\na,1,0.9\nb,2,0.1\nc,3,0.5\nd,4,0.4\n")
	s.write("config.yaml", s.config())
	return s
}

// when gives a text if the study has a feature.
func (s combinedStudy) when(f feature, text string) string { return s.either(f, text, "") }

func (s combinedStudy) either(f feature, with, without string) string {
	if s.has(f) {
		return with
	}
	return without
}

func joinLines(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func (s combinedStudy) parameters() string {
	orDefault := func(value string) string {
		if s.has(withDefaults) || s.has(withConfirm) || s.has(withSimplify) {
			return ", default: " + value + "}"
		}
		return "}"
	}
	const share = "{type: float, min: 0, max: 80, step: 0.5"
	return joinLines(
		"parameters:",
		"  x: {type: float, min: -5, max: 5"+orDefault("-2"),
		"  n: {type: int, min: 1, max: 64, log: true"+orDefault("2"),
		"  kind: {type: choice, "+s.either(withDescriptors, "descriptors: kinds.csv", "values: [a, b, c, d]")+
			orDefault("b"),
		s.when(withCondition, `  depth: {type: int, min: 1, max: 4, when: 'kind in ["a", "b"]'`+orDefault("3")),
		s.when(withMixture, "  water: "+share+orDefault("50")),
		s.when(withMixture, "  oil: "+share+orDefault("30")),
		s.when(withMixture, "  soap: "+share+orDefault("20")),
		s.when(withContext, "  humidity: {type: float, min: 0, max: 100, context: true}"),
		"rules:",
		s.when(withCondition, "  - n * depth <= 60"),
		s.when(withMixture, "  - water + oil + soap == 100\n  - oil + soap <= 70"),
	)
}

func (s combinedStudy) config() string {
	reading := "step: epoch" + s.when(withCheckpoint, `, file: "{trial.checkpoint}/log"`)
	return joinLines(
		"command: awk -f program.awk -- {args}",
		s.parameters(),
		"env:",
		`  TRIAL: "{trial.number}"`,
		`  SEED: "{trial.seed}"`,
		`  DIR: "{trial.dir}"`,
		s.when(withWorkloads, `  WORKLOAD: "{workload}"`),
		s.when(withCheckpoint, `  CHECKPOINT: "{trial.checkpoint}"`),
		s.when(withNoise, "  NOISE: 0.2"),
		s.when(withCrashes, "  CRASHES: 1"),
		s.when(withEarlyStopping, "  PAUSE: 0.002"), // so that some runs get the verdict in time, and some do not
		"metrics:",
		"  loss: {"+reading+s.when(withTakeBest, ", take: best")+"}",
		"  gain: {"+reading+"}",
		"  size: {"+reading+"}",
		"  spent: {"+reading+"}",
		s.either(withMatch, fmt.Sprintf("match: {loss: %v}", matchedLoss), "minimize: loss"),
		s.when(withObjectives, "maximize: gain"),
		s.when(withConstraint, fmt.Sprintf("constraints: [size <= %v]", largestSize)),
		s.when(withCost, "cost: spent"),
		s.when(withSource, "from: [earlier.db]"),
		s.when(withWorkloads, "workloads: [small, large]"),
		s.when(withRepeats, "repeats: 2"),
		s.when(withEarlyStopping, fmt.Sprintf("early_stopping: {grace: %d}", combinedGrace)),
		s.when(withWorkers, fmt.Sprint("parallel: ", combinedWorkers)),
		s.when(withStart, "start: [{n: 5, kind: a}, {x: 1}]"),
		s.when(withTarget, "target: "+s.either(withMatch, fmt.Sprint(targetOfMatch), fmt.Sprint(targetLoss))),
		s.when(withKeep, fmt.Sprint("keep: ", keptTrials)),
		fmt.Sprint("seed: ", s.seed),
	)
}

// The contexts in which a study with one runs.
const firstContext, secondContext = "humidity=30", "humidity=70"

// inContext adds a context to a command's words, if the study needs one.
func (s combinedStudy) inContext(context string, words ...string) []string {
	if s.has(withContext) {
		return append(words, context)
	}
	return words
}

func (s combinedStudy) runWords(context string, budget int) []string {
	return s.inContext(context, "run", "--format=json", fmt.Sprint("--trials=", budget))
}

// exercise runs the campaign and the commands that follow it. Each must work, unless a row refuses it.
func (s combinedStudy) exercise(refused refusedPairs) {
	defer s.showIfFailed()
	if s.has(withSource) {
		s.makeSource()
	}
	ofRun := slices.DeleteFunc(slices.Clone(refused), func(row refusedPair) bool {
		return row.this == withConfirm || row.this == withSimplify
	})
	if len(ofRun) > 0 {
		s.wantRefused(ofRun, s.runWords(firstContext, combinedBudget))
		return
	}

	trials, recommended := s.runCampaign()
	s.checkBudget(trials)
	s.checkKeptFiles(trials)
	if best := s.checkBest(trials); best != recommended {
		s.Errorf("tune run recommends\n%s\nand tune best\n%s", recommended, best)
	}
	trials = s.followUp(trials, withConfirm, refused, "confirm", "--runs=4")
	trials = s.followUp(trials, withSimplify, refused, "simplify")
	s.checkRecord(trials)
	s.checkAnswers(trials)
	s.checkAsk(trials)
}

func (s combinedStudy) showIfFailed() {
	if s.Failed() {
		s.Logf("%s\n%s", s.config(), s.printed("trials"))
	}
}

// makeSource runs a short study of the same space.
func (s combinedStudy) makeSource() {
	earlier := s.without(withSource, withEarlyStopping, withTakeBest, withTarget, withRepeats, withCrashes)
	source := newCombinedStudy(s.T, earlier, s.seed+1)
	source.tune(append(source.runWords(secondContext, 6), "--noisy=false", "--storage", s.dir+"/earlier.db")...)
}

func (s combinedStudy) wantRefused(rows refusedPairs, words []string) {
	s.Helper()
	record := s.read("record")
	c := s.start(words...)
	s.wait(c, 2)
	isGiven := func(row refusedPair) bool { return strings.Contains(strings.ToLower(c.stderr.String()), row.reason) }
	if !slices.ContainsFunc(rows, isGiven) {
		s.Errorf("the manual has %q, and the reason is: %s", rows, &c.stderr)
	}
	if s.read("record") != record {
		s.Errorf("the program ran before %v was refused", words)
	}
}

// runCampaign runs most of the trials, or is killed among them, and then the rest. It returns the last output too.
func (s combinedStudy) runCampaign() (trials []bayesopt.Trial, output string) {
	first := s.runWords(firstContext, combinedBudget*3/4)
	if s.has(withKill) {
		s.runUntilKilled(first)
	} else {
		s.tune(first...)
	}
	before, recorded := s.trials(), len(s.readRecord())
	if s.has(withContext) {
		s.tune(s.runWords(secondContext, combinedBudget)...)
	}
	output = s.tune(s.runWords(firstContext, combinedBudget)...)
	return s.checkUntouched(before, recorded), output
}

func (s combinedStudy) runUntilKilled(words []string) {
	random := rand.New(rand.NewPCG(s.seed, 0))
	trial, step := 1+random.IntN(combinedBudget/2+1), 1+random.IntN(combinedSteps)
	if s.has(withEarlyStopping) || s.has(withCrashes) {
		step = min(step, combinedGrace) // which every run reaches
	}
	s.write("kill-at", fmt.Sprint(trial, step, " ", s.when(withWorkloads, []string{"small", "large"}[random.IntN(2)])))
	c := s.start(words...)
	s.write("victim", fmt.Sprint(c.Process.Pid))
	if c.Wait() == nil && (s.has(withTarget) || s.has(withCrashes)) { // no run got so far
		s.check(os.Remove(filepath.Join(s.dir, "kill-at")))
		return
	}
	s.wait(c, -1)
	s.wantNoProcessLeft()
}

// followUp runs the command of a feature, which must leave the results so far as they are. It returns all the trials.
func (s combinedStudy) followUp(
	trials []bayesopt.Trial, f feature, refused refusedPairs, words ...string,
) []bayesopt.Trial {
	if !s.has(f) {
		return trials
	}
	rows := slices.DeleteFunc(slices.Clone(refused), func(row refusedPair) bool { return row.this != f })
	if len(rows) > 0 {
		s.wantRefused(rows, words)
		return trials
	}
	recorded := len(s.readRecord())
	s.tune(words...)
	return s.checkUntouched(trials, recorded)
}
