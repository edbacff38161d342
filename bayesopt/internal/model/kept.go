package model

import (
	"reflect"
	"slices"
	"sync"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// keptFits are the posteriors of a study's latest results. One answer often needs the same posterior several times,
// and a program may ask for predictions one by one.
type keptFits struct {
	mu sync.Mutex // held while fitting, so that a second caller waits for the fit and does not repeat it

	// The fits are of these.
	results  []*history.Observation
	encoding *space.Encoding
	kernel   kernels.Kernel

	fits map[fitKey]*Posterior
}

// A fitKey has what differs between the fits of one set of results.
type fitKey struct {
	outcome      int
	noisy, exact bool
}

func keptFitsOf(s *history.Snapshot) *keptFits {
	kept, _ := history.Cached(s.Cache, func() (*keptFits, error) { return &keptFits{}, nil })
	return kept
}

// get returns the posterior of an outcome, which must not be changed. It calls fit if it has none.
func (k *keptFits) get(
	s *history.Snapshot, kernel kernels.Kernel, outcome int, fit func() (*Posterior, error),
) (*Posterior, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	results := resultsOf(s)
	isCurrent := k.encoding == s.Encoding && slices.Equal(k.results, results) && reflect.DeepEqual(k.kernel, kernel)
	if !isCurrent {
		k.results, k.encoding, k.kernel = results, s.Encoding, kernel
		k.fits = map[fitKey]*Posterior{}
	}

	key := fitKey{outcome: outcome, noisy: s.Outcomes[outcome].Noisy, exact: s.Outcomes[outcome].Exact}
	if k.fits[key] == nil {
		fitted, err := fit()
		if err != nil {
			return nil, err
		}
		k.fits[key] = fitted
	}
	return k.fits[key], nil
}

// resultsOf gives the observations up to the last that is not pending, with nil for those that are.
// A posterior takes no notice of them, but it does know each trial by its index.
func resultsOf(s *history.Snapshot) []*history.Observation {
	results := xslices.Map(s.Observations, func(o *history.Observation) *history.Observation {
		if o.Pending {
			return nil
		}
		return o
	})
	for len(results) > 0 && results[len(results)-1] == nil {
		results = results[:len(results)-1]
	}
	return results
}
