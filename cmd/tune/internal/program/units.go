package program

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/tune/tune/bayesopt"
)

// A metric keeps the unit that it was first given in. A study has that in the Units of the first trial that was
// stored with it. But workers must agree as soon as a number is printed, so the first of them leaves a proposal in
// the study's metadata.

// unitsKey is where a study's metadata has its proposals, by metric.
const unitsKey = "units"

// NoTrial is the number of a run that is no trial, such as a confirmation, and of what comes from no run.
const NoTrial = 0

// A proposal is a unit, with the run that first printed it.
type proposal struct {
	Unit  string `json:"unit"`
	Trial int    `json:"trial,omitzero"`
	Setup string `json:"setup,omitempty"`
	// Changes is how many earlier outcomes the trial had on record. It has more once it has failed and is run again.
	Changes int `json:"changes,omitzero"`
}

func readProposals(stored json.RawMessage) map[string]proposal {
	proposals := map[string]proposal{}
	_ = json.Unmarshal(stored, &proposals) // there are none at first
	return proposals
}

// hasLapsed reports whether the set-up has changed, or the trial is run again. The trial's own Units have the last
// word then, and the study forgets those of a set-up that never had a success.
func (p proposal) hasLapsed(setup string, changes map[int]int) bool {
	return p.Trial != NoTrial && (p.Setup != setup || changes[p.Trial] > p.Changes)
}

// AgreeUnit settles the unit of a metric among all the workers of a study. It returns the one that the study has,
// or else the one that the given trial proposes, which it stores. A unit from NoTrial stays for good.
func AgreeUnit(ctx context.Context, study *bayesopt.Study, trial int, metric, proposed string) (string, error) {
	changes := map[int]int{}
	for t := range History(study.Trial).All {
		if unit, known := t.Units[metric]; known {
			return unit, nil
		}
		if len(t.Changes) > 0 {
			changes[t.Number] = len(t.Changes)
		}
	}

	setup := study.Definition().Setup
	var agreed string
	err := study.UpdateMetadata(ctx, unitsKey, func(stored json.RawMessage) (json.RawMessage, error) {
		proposals := readProposals(stored)
		earlier, exists := proposals[metric]
		if exists && !earlier.hasLapsed(setup, changes) {
			agreed = earlier.Unit
			return stored, nil
		}
		agreed = proposed
		proposals[metric] = proposal{Unit: proposed, Trial: trial, Setup: setup, Changes: changes[trial]}
		return json.Marshal(proposals)
	})
	return agreed, err
}

// ImportedUnit is the unit that a study has for a metric from NoTrial, or empty. The others are in its trials.
func ImportedUnit(d bayesopt.Definition, metric string) string {
	p := readProposals(d.Metadata[unitsKey])[metric]
	if p.Trial != NoTrial {
		return ""
	}
	return p.Unit
}

// storagePatience bounds a run's wait for the storage, so that its result can get to the spool.
const storagePatience = 2 * time.Second

// runUnits are the units in which one run's metrics are read.
type runUnits struct {
	study *bayesopt.Study
	trial int

	mu   sync.Mutex
	used map[string]string
}

// agree returns the unit that the study has for a metric. If the storage cannot say, the run goes on in the
// printed one, which is checked when its result is stored.
func (u *runUnits) agree(ctx context.Context, metric, printed string) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	if unit, agreed := u.used[metric]; agreed {
		return unit
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storagePatience)
	defer cancel()
	unit, err := AgreeUnit(ctx, u.study, u.trial, metric, printed)
	if err != nil {
		unit = printed
	}
	u.used[metric] = unit
	return unit
}
