package optuna

// Processes that plan at the same moment would all take the one most promising setting. So each stores its plan
// with its trial, as a claim, and then reads the others': of two, at least the later one finds the other's.
// This is optimistic concurrency control, as in a study of tune's own.

import (
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// A Claim is a plan by Optuna's names, in Optuna's internal form.
type Claim map[string]Number

// A trial starts over up to patience times to keep its distance from others, and up to mostAttempts not to equal one.
const patience, mostAttempts = 3, 32

func (s *Sampler) claimOf(t *liveTrial) Claim {
	claim := Claim{}
	for name, p := range s.params {
		if value := t.plan[p.name]; value != nil {
			claim[name] = Number(p.newest().internal(value))
		}
	}
	return claim
}

// planned is the value that a trial is expected to get, or nil.
func (t *liveTrial) planned(p *parameter) any {
	if t.plan != nil {
		return t.plan[p.name]
	}
	internal, isClaimed := t.claim[p.ownName]
	if !isClaimed {
		return nil
	}
	value, _ := p.newest().external(float64(internal)) // one that cannot be read tells nothing
	return value
}

// collides reports whether a trial that a new plan did not know of has its setting, or one close to it.
func (s *Sampler) collides(own *liveTrial) bool {
	if own.attempts == 0 || own.attempts >= mostAttempts {
		return false
	}
	s.redefine()
	region := s.encoding.Region()
	u := s.encoding.Encode(s.setting(own))
	return slices.ContainsFunc(s.trials, func(t *liveTrial) bool {
		if t == own || t.heardAt <= own.plannedAt {
			return false
		}
		other := s.encoding.Encode(s.setting(t))
		return space.Key(u) == space.Key(other) || own.attempts <= patience && region.Near(u, other)
	})
}
