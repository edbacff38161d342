package space

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
)

// A Survey remembers what was found out about a space with rules. That follows from the space alone, so
// suggestions do not depend on when it was made. The zero value is ready for use.
type Survey struct {
	mu      sync.Mutex
	done    bool
	refusal error       // why no setting can be found, if that is known
	listed  [][]float64 // all the allowed settings, or nil
}

const (
	// surveyDraws is enough to tell whether the rules allow a twentieth of the space.
	surveyDraws = 1000
	// With fewer than sparseHits, draws and changes of one parameter find too little to choose from.
	sparseHits = 50
	// mostListed is as many settings as can be scored for each suggestion.
	mostListed = 4096
)

// fixedRandom serves what must follow from the space alone, and not from a study's seed.
func fixedRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// Listed returns all the allowed settings if those are few and far between, and else nil.
func (r Region) Listed(ctx context.Context) ([][]float64, error) {
	if !r.hasRules() {
		return nil, nil
	}
	survey := r.Guides.Survey
	survey.mu.Lock()
	defer survey.mu.Unlock()
	if !survey.done {
		if err := survey.run(ctx, r); err != nil {
			return nil, err
		}
	}
	return survey.listed, survey.refusal
}

// run makes the survey. After an error it is still to be made.
func (s *Survey) run(ctx context.Context, r Region) error {
	var listed [][]float64
	var refusal error
	if r.Solver != nil {
		refusal = r.Solver.encoding.Contradiction()
	}
	switch {
	case refusal != nil:
	case r.Guides.Equality != "" && r.countHits() == 0:
		refusal = noSettingError(fmt.Sprintf("no further setting can be found: the rule %s is an equality between "+
			"continuous parameters, and is not linear: give them a step, or compute one from the others",
			r.Guides.Equality))
	case r.isFinite() && r.countHits() < sparseHits && !r.solvesMany():
		listed = r.list(ctx)
	}
	if err := cmp.Or(r.Err(), ctx.Err()); err != nil {
		return err
	}
	s.listed, s.refusal, s.done = listed, refusal, true
	return nil
}

// countHits tells how many draws from the whole cube the rules allow.
func (r Region) countHits() int {
	rng := fixedRandom()
	hits := 0
	for range surveyDraws {
		if r.round(r.drawInCube(wholeWidth, rng)) {
			hits++
		}
	}
	return hits
}

// Among birthdayDraws from mostListed settings, two are the same in 99 cases of 100.
const birthdayDraws = 200

// solvesMany reports whether the solver draws so many different settings that a list would be given up.
func (r Region) solvesMany() bool {
	if r.Solver == nil {
		return false
	}
	r.Solver = r.Solver.solver() // with walks of its own, or a suggestion would depend on whether it made the survey
	rng := fixedRandom()
	seen := map[uint64]bool{}
	for range birthdayDraws {
		u := r.Draw(wholeWidth, rng)
		if !r.Project(u, rng) || seen[Key(u)] {
			return false
		}
		seen[Key(u)] = true
	}
	return true
}

// list returns nil if the settings are too many, or take too long to find.
func (r Region) list(ctx context.Context) [][]float64 {
	listed := [][]float64{}
	complete := r.enumerate(ctx, func(u []float64) bool {
		listed = append(listed, u)
		return len(listed) <= mostListed
	})
	if !complete {
		return nil
	}
	return listed
}
