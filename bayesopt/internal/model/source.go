package model

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/xslices"
)

// A Source is the model of one outcome in an earlier study. It predicts the normal score of a setting's rank there,
// so units do not matter (Salinas, Shen and Perrone, 2020). It is safe for concurrent use.
type Source struct {
	Name    string
	Outcome int
	// Best holds the coordinates of the source's settings, from the best down.
	Best [][]float64

	// Aim, unless it is nil, is the score of the value to match. Otherwise a lower score is better.
	Aim *float64

	model     *Model
	embedding space.Embedding
	unknown   []int // the coordinates of the parameters that it lacks

	mu       sync.Mutex
	atTrials map[uint64]float64 // its scores at the study's own settings, by space.Key
}

// SourceFits holds the logarithms of the sources' hyperparameters, by name and then by metric. Any value is valid.
type SourceFits map[string]map[string][]float64

// sourceSpec is the specification of a source. It has less noise than a ranked model of the study itself, since the
// wobble of a program often carries over to its next campaign.
var sourceSpec = func() Spec {
	spec := ranked
	spec.noise = Prior{LogMedian: -6, Below: 1.5, Above: 0.7}
	return spec
}()

// sourceFitCost is a rough time of one fit.
const sourceFitCost = 5 * time.Millisecond

// FitSources models each outcome that varies in each of a study's sources. It takes the hyperparameters that are
// known, and returns them with those that it has fitted.
func FitSources(ctx context.Context, s *history.Snapshot, known SourceFits) ([]*Source, SourceFits, error) {
	outcomes := len(s.Outcomes)
	sources := make([]*Source, len(s.Definition.Sources)*outcomes)
	logs := make([][]float64, len(sources))
	errs := make([]error, len(sources))
	parallel.For(len(sources), time.Duration(len(sources))*sourceFitCost, func(k int) {
		stored, outcome := s.Definition.Sources[k/outcomes], k%outcomes
		logs[k] = known[stored.Name][s.Outcomes[outcome].Metric]
		sources[k], errs[k] = fitSource(ctx, s, stored, outcome, &logs[k])
	})
	fits := SourceFits{}
	for k, source := range sources {
		if source == nil {
			continue
		}
		if fits[source.Name] == nil {
			fits[source.Name] = map[string][]float64{}
		}
		fits[source.Name][s.Outcomes[source.Outcome].Metric] = logs[k]
	}
	return slices.DeleteFunc(sources, func(s *Source) bool { return s == nil }), fits, errors.Join(errs...)
}

// fitSource returns nil if the outcome does not vary in the source.
func fitSource(
	ctx context.Context, s *history.Snapshot, stored history.Source, outcome int, logs *[]float64,
) (*Source, error) {
	settings := stored.Settings(s.Encoding)
	p := sourceProblem(s, stored, settings, outcome)
	w := p.All()
	data := p.Data(w.Done, 0)
	if !data.Varies() {
		return nil, nil
	}
	// With no pessimism, what the source has not tried is expected to be as good as its median.
	if s.Outcomes[outcome].Match != nil { // a failure is neither a high value nor a low one
		w.Failed = nil
	}
	task := Task{Data: p.Ranked(data, w.Failed).Data}
	known := *logs
	m, err := p.fit(ctx, task, sourceSpec, logs, 0)
	if err == nil && !slices.Equal(known, *logs) { // a later process will have only the rounded ones
		m, err = p.fit(ctx, task, sourceSpec, logs, 0)
	}
	if err != nil {
		return nil, err
	}

	source := &Source{
		Name:      stored.Name,
		Outcome:   outcome,
		Best:      xslices.Pick(settings, stored.Ranking(s.Definition, s.Outcomes[outcome])[:len(data.Y)]),
		model:     m,
		embedding: p.Region.Embedding,
		atTrials:  map[uint64]float64{},
	}
	if match := s.Outcomes[outcome].Match; match != nil {
		source.Aim = new(scoreOfValue(m, data.Y, *match))
	}
	for k := range p.Region.Dims {
		if !slices.ContainsFunc(settings, func(u []float64) bool { return !math.IsNaN(u[k]) }) {
			source.unknown = append(source.unknown, k)
		}
	}
	return source, nil
}

// sourceProblem has a source's results as its trials, with one outcome.
func sourceProblem(s *history.Snapshot, stored history.Source, settings [][]float64, outcome int) Problem {
	p := Problem{Region: s.Encoding.Region(), Outcomes: make([]history.OutcomeSpec, 1), Config: new(DefaultConfig())}
	for i, value := range stored.Values(s.Definition, s.Outcomes[outcome]) {
		p.Observations = append(p.Observations, &history.Observation{
			X:        settings[i],
			Outcomes: []float64{value},
			StdErrs:  []float64{0},
			Failed:   stored.Results[i].State == history.Failed,
		})
	}
	return p
}

// Scores predicts at some settings. Unless gradients is nil, it also writes those by the coordinates.
func (s *Source) Scores(us, gradients [][]float64) []float64 {
	us = s.masked(us)
	x := xslices.Matrix(len(us), len(s.embedding.Inputs()))
	for i, u := range us {
		s.embedding.Embed(x[i], u)
	}
	if gradients == nil {
		return s.model.Means(x)
	}
	scores := make([]float64, len(us))
	byInput := xslices.Matrix(len(x), len(s.embedding.Inputs()))
	s.model.MeanGradientsTo(scores, byInput, x)
	for i, gradient := range gradients {
		s.embedding.Pullback(gradient, byInput[i], us[i])
		for _, k := range s.unknown {
			gradient[k] = 0
		}
	}
	return scores
}

// masked hides the parameters that the source knows nothing of.
func (s *Source) masked(us [][]float64) [][]float64 {
	if s.unknown == nil {
		return us
	}
	masked := make([][]float64, len(us))
	for i, u := range us {
		masked[i] = slices.Clone(u)
		for _, k := range s.unknown {
			masked[i][k] = math.NaN()
		}
	}
	return masked
}

// scoresAtTrials is Scores for the settings of trials, which every suggestion asks for again.
func (s *Source) scoresAtTrials(us [][]float64) []float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	scores := make([]float64, len(us))
	var missing []int
	for i, u := range us {
		score, isKnown := s.atTrials[space.Key(u)]
		if !isKnown {
			missing = append(missing, i)
		}
		scores[i] = score
	}
	for k, score := range s.Scores(xslices.Pick(us, missing), nil) {
		scores[missing[k]] = score
		s.atTrials[space.Key(us[missing[k]])] = score
	}
	return scores
}
