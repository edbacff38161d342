package service

import (
	"context"
	"sync"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
)

const (
	// latestSettings is how many settings, besides the best, stand for those to come.
	latestSettings = 4
	// restPerFit keeps the estimate's model to a twentieth of a run's time.
	restPerFit = 20
)

// A slowdown estimates how many times as long the trials to come will take as this worker's have so far.
// The search starts with cheap trials and ends near the best, so the pace so far misleads.
type slowdown struct {
	fitting sync.Mutex
	nextFit time.Time

	mu     sync.Mutex
	trials []bayesopt.Trial
	factor float64 // 0 until there is a model
}

func (s *slowdown) get() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.factor
}

// update takes a trial that has just ended. It fits a model, so a sole worker calls it only between its trials.
func (s *slowdown) update(study *Study, finished bayesopt.Trial, p Progress) {
	if !launch.IsTime(study.view.Cost) || !finished.State.Finished() {
		return
	}
	s.mu.Lock()
	s.trials = append(s.trials, finished)
	trials := s.trials
	s.mu.Unlock()

	if !s.fitting.TryLock() {
		return
	}
	defer s.fitting.Unlock()
	began := time.Now()
	if began.Before(s.nextFit) {
		return
	}
	factor := study.slowdownAfter(trials, p)
	s.nextFit = time.Now().Add(restPerFit * time.Since(began))

	s.mu.Lock()
	defer s.mu.Unlock()
	s.factor = factor
}

// slowdownAfter is 0 if there is no model yet.
func (s *Study) slowdownAfter(trials []bayesopt.Trial, p Progress) float64 {
	var settings []bayesopt.Point
	for _, t := range trials[max(0, len(trials)-latestSettings):] {
		settings = append(settings, t.Point)
	}
	if p.Best != nil {
		settings = append(settings, p.Best.Point)
	}
	costs, err := s.ledger.ExpectedCosts(context.Background(), settings...)
	spent := s.view.Spent(trials)
	if err != nil || spent == 0 {
		return 0
	}
	options := s.campaign.Options
	for i, setting := range settings {
		if limit := s.ledger.Limit(setting); 0 < limit && limit < costs[i] {
			costs[i] = limit
		} else {
			costs[i] *= float64(max(options.Repeats, 1))
		}
	}
	// The rest of the time has gone to prepare, to queues and to the search, and will again.
	share := min(spent/(p.Elapsed.Seconds()*float64(options.Parallel)), 1)
	perTrial := spent / float64(len(trials))
	return 1 - share + share*stat.Mean(costs, nil)/perTrial
}
