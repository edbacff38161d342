package history

import "github.com/tune/tune/bayesopt/space"

// A Snapshot is a study at one moment. Nothing in it changes later, and nothing in it may be changed.
type Snapshot struct {
	Definition Definition
	// Encoding and Outcomes follow from the definition.
	Encoding *space.Encoding
	Outcomes []OutcomeSpec
	// Cache is shared by the snapshots of one definition. It may be nil.
	Cache *Cache

	// Trials are in order of number, and each has its observation at the same index.
	Trials       []*Trial
	Observations []*Observation
	// Memo is what the sampler last asked to have kept, or nil.
	Memo []byte
}
