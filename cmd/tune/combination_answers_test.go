//go:build unix

package main

// This file checks that the commands which read a combined study agree with its trials, and with each other.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/tune/tune/bayesopt"
)

// A combinedAnswer is a line of tune best or tune ask.
type combinedAnswer struct {
	bayesopt.Trial
	Feasible  bool
	Noise     bayesopt.Noise
	Predicted map[string]bayesopt.Estimate
}

// loss is that objective, such that lower is better.
func (s combinedStudy) loss(t bayesopt.Trial) float64 {
	if s.has(withMatch) {
		return math.Abs(t.Metrics["loss"] - matchedLoss)
	}
	return t.Metrics["loss"]
}

func (s combinedStudy) isEligible(t bayesopt.Trial) bool {
	return t.State == bayesopt.Complete && (!s.has(withConstraint) || t.Metrics["size"] <= largestSize)
}

// ranked gives the eligible trials, from the best in the first objective on.
func (s combinedStudy) ranked(trials []bayesopt.Trial) []bayesopt.Trial {
	eligible := slices.DeleteFunc(slices.Clone(trials), func(t bayesopt.Trial) bool { return !s.isEligible(t) })
	slices.SortStableFunc(eligible, func(a, b bayesopt.Trial) int {
		if s.has(withMatch) && s.has(withObjectives) { // maximize comes before match
			return cmp.Compare(b.Metrics["gain"], a.Metrics["gain"])
		}
		return cmp.Compare(s.loss(a), s.loss(b))
	})
	return eligible
}

// checkBest returns what tune best prints.
func (s combinedStudy) checkBest(trials []bayesopt.Trial) string {
	c := s.start(s.inContext(firstContext, "best", "--format=json")...)
	succeeded := c.Wait() == nil
	best := decodeLines[combinedAnswer](s.project, c.stdout.String())
	if len(best) == 0 || best[0].Feasible != succeeded {
		s.Fatalf("tune best ended with %v:\n%s%s", c.ProcessState, &c.stdout, &c.stderr)
	}
	for _, answer := range best {
		s.checkSetting(answer.Point)
	}
	if !s.has(withContext) { // which recommends no trial
		s.checkRecommended(best, trials)
	}
	return c.stdout.String()
}

func (s combinedStudy) checkAnswers(trials []bayesopt.Trial) {
	best := decodeLines[combinedAnswer](s.project, s.checkBest(trials))
	s.checkStatus(best, trials)
	s.checkPrediction(best[0])
	s.reportAsCommands()
}

func (s combinedStudy) checkRecommended(best []combinedAnswer, trials []bayesopt.Trial) {
	ranked := s.ranked(trials)
	for _, answer := range best {
		t := trials[answer.Number-1]
		if !t.Equal(answer.Outcome) || t.State != bayesopt.Complete || s.isEligible(t) != (len(ranked) > 0) {
			s.Errorf("tune best gives %+v, and the trial is %+v", answer, t.Outcome)
		}
	}
	switch {
	case best[0].Feasible != (len(ranked) > 0):
		s.Errorf("%d trials are feasible, and tune best gives %+v", len(ranked), best[0])
	case len(ranked) == 0:
	case s.has(withObjectives):
		s.checkFront(best, ranked)
	case best[0].Noise.Kind == bayesopt.Noisy && !s.has(withNoise):
		s.Errorf("an exact program is taken to be noisy: %+v", best[0].Noise)
	case best[0].Noise.Kind == bayesopt.Exact && s.has(withNoise):
		s.Error("a noisy program is taken to be exact")
	case !s.has(withNoise) && s.loss(best[0].Trial) != s.loss(ranked[0]):
		s.Errorf("trial %d is recommended, and trial %d is better", best[0].Number, ranked[0].Number)
	}
}

func (s combinedStudy) checkFront(best []combinedAnswer, ranked []bayesopt.Trial) {
	var got, want []int
	for _, answer := range best {
		got = append(got, answer.Number)
	}
	for _, t := range ranked {
		beats := func(other bayesopt.Trial) bool {
			lead, leadInGain := s.loss(t)-s.loss(other), other.Metrics["gain"]-t.Metrics["gain"]
			return min(lead, leadInGain) >= 0 && max(lead, leadInGain) > 0
		}
		if !slices.ContainsFunc(ranked, beats) {
			want = append(want, t.Number)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		s.Errorf("the front is %v, want %v", got, want)
	}
}

func (s combinedStudy) checkStatus(best []combinedAnswer, trials []bayesopt.Trial) {
	status := decodeLines[struct {
		Counts  map[bayesopt.State]int
		Spent   float64
		Best    bayesopt.Trial
		Sources []bayesopt.SourceHelp
	}](s.project, s.tune("status", "--format=json"))[0]

	counts, spent := map[bayesopt.State]int{}, 0.0
	for _, t := range trials {
		counts[t.State]++
		if s.has(withCost) {
			ofRound := cmp.Or(t.Metrics["spent@small"]+t.Metrics["spent@large"], t.Metrics["spent"])
			spent += ofRound * float64(max(1, len(t.Repeats)))
		}
	}
	if !maps.Equal(status.Counts, counts) || !scalar.EqualWithinRel(status.Spent, spent, 1e-9) {
		s.Errorf("tune status has %v at a cost of %v, want %v at %v", status.Counts, status.Spent, counts, spent)
	}
	if !slices.ContainsFunc(best, func(answer combinedAnswer) bool { return answer.Number == status.Best.Number }) {
		s.Errorf("tune status recommends trial %d, and tune best %+v", status.Best.Number, best)
	}
	if (len(status.Sources) > 0) != s.has(withSource) {
		s.Errorf("tune status has the sources %v", status.Sources)
	}
}

func (s combinedStudy) checkPrediction(best combinedAnswer) {
	words := []string{"predict", "--format=json"}
	for name, value := range best.Point {
		words = append(words, fmt.Sprint(name, "=", value))
	}
	predictions := decodeLines[struct {
		Metric string
		bayesopt.Estimate
	}](s.project, s.tune(words...))

	var metrics []string
	for _, p := range predictions {
		metrics = append(metrics, p.Metric)
		if p.Low > p.Value || p.Value > p.High {
			s.Errorf("the prediction is %+v", p)
		}
		if ofBest, has := best.Predicted[p.Metric]; has && !scalar.EqualWithinRel(ofBest.Value, p.Value, 1e-6) {
			s.Errorf("tune best predicts %+v, and tune predict %+v", ofBest, p)
		}
	}
	want := strings.Fields(s.when(withObjectives, "gain") + " loss " + s.when(withConstraint, "size"))
	if slices.Sort(metrics); !slices.Equal(metrics, want) {
		s.Errorf("tune predict gives %v, want %v", metrics, want)
	}
}

// checkAsk checks that the study goes on by hand, with settings that are new.
func (s combinedStudy) checkAsk(tried []bayesopt.Trial) {
	const batch = 2
	output := s.tune(s.inContext(secondContext, "ask", "--format=json", "-n", fmt.Sprint(batch))...)
	asked := decodeLines[combinedAnswer](s.project, output)
	for _, answer := range asked {
		s.checkSetting(answer.Point)
	}
	if len(asked) != batch || asked[0].Number != len(tried)+1 || asked[0].IsAt(asked[1].Point) {
		s.Errorf("tune ask gives %s", output)
	}
}
