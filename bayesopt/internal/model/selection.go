package model

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tune/tune/internal/parallel"
)

// A Selection chooses among the specifications for one outcome, by their evidence (Rasmussen and Williams, 2006,
// chapter 5). It remembers where each one's fit has got to. It is stored as JSON, and any value of it is valid.
type Selection struct {
	Logs     [][]float64 `json:"logs"` // of the hyperparameters, by specification
	Selected int         `json:"champion"`
	// Refits counts those so far. The specifications take them in rotation.
	Refits float64 `json:"turns"`
}

const (
	// mostRefits is where a float64 would stop counting.
	mostRefits = 1e15
	// costPerTrial is a rough time of a refit, for each of its trials.
	costPerTrial = 5 * time.Microsecond
)

// Select refits the specifications whose turn it is, and returns the best of those and the one selected last.
func (s *Selection) Select(ctx context.Context, p Problem, task Task) (*Model, error) {
	if !s.suits(task) {
		*s = Selection{Logs: make([][]float64, len(task.Specs))}
	}
	var err error
	task.Data, err = p.imputed(ctx, task, task.Specs[s.Selected], s.Logs[s.Selected])
	if err != nil {
		return nil, err
	}
	evaluations := s.scheduleRefits(p.Config, task)
	candidates := slices.Sorted(maps.Keys(evaluations))
	models := make([]*Model, len(candidates))
	errs := make([]error, len(candidates))
	parallel.For(len(candidates), time.Duration(len(task.Y)*len(candidates))*costPerTrial, func(k int) {
		i := candidates[k]
		models[k], errs[k] = p.fit(ctx, task, task.Specs[i], &s.Logs[i], evaluations[i])
		if errs[k] != nil {
			s.Logs[i] = nil
		}
	})
	var best *Model
	for k, m := range models {
		if m != nil && (best == nil || m.Evidence > best.Evidence) {
			best = m
			s.Selected = candidates[k]
		}
	}
	if best == nil {
		return nil, errs[0]
	}
	return best, nil
}

// Extend gives the selected specification other data, and refits nothing.
func (s *Selection) Extend(ctx context.Context, p Problem, task Task) (*Model, error) {
	spec, logs := task.Specs[s.Selected], s.Logs[s.Selected]
	var err error
	task.Data, err = p.imputed(ctx, task, spec, logs)
	if err != nil {
		return nil, err
	}
	return p.fit(ctx, task, spec, &logs, 0)
}

func (s *Selection) suits(task Task) bool {
	return len(s.Logs) == len(task.Specs) &&
		0 <= s.Selected && s.Selected < len(task.Specs) &&
		0 <= s.Refits && s.Refits < mostRefits
}

// scheduleRefits gives the evaluations of the likelihood that each specification in this round may spend.
func (s *Selection) scheduleRefits(config *Config, task Task) map[int]int {
	share := min(1, math.Pow(float64(config.RefitAllUpTo)/float64(len(task.Y)), 2))
	effort := config.WarmEvaluations
	if task.Thorough {
		share = 1
		effort = config.ColdEvaluations
	}
	evaluations := map[int]int{s.Selected: 0}
	next := s.Refits + share*float64(len(task.Specs))
	for turn := int(s.Refits); turn < int(next); turn++ {
		evaluations[turn%len(task.Specs)] = effort
	}
	s.Refits = next
	return evaluations
}
