package config

// This file compares a campaign with a stored study's definition, and carries parts of each to the other.

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// Differs reports whether the campaign searches another space, or for other goals, than a stored study.
func (c *Campaign) Differs(stored bayesopt.Definition) bool {
	own := stored
	own.Params = c.Params
	own.Rules = c.Options.Rules
	own.Objectives = c.Options.Objectives
	own.Constraints = c.Options.Constraints
	own.Formulas = c.Options.Formulas
	if !own.SameWorkloads(c.Definition()) {
		return true
	}

	storedJSON, _ := json.Marshal(stored) // both are validated, so they encode
	ownJSON, _ := json.Marshal(own)
	return !bytes.Equal(storedJSON, ownJSON)
}

// Follow makes the campaign search the space and the goals of a stored definition, with its own program.
func (c *Campaign) Follow(stored bayesopt.Definition) error {
	recipe, err := RecipeOf(stored)
	if err != nil {
		return err
	}
	c.Metrics = withMetrics(c.Metrics, recipe.Metrics...)
	c.Params = stored.Params
	c.Options.Seed = stored.Seed
	c.Options.Start = stored.Start
	c.Options.From = nil
	c.Options.Rules = stored.Rules
	c.Options.Objectives = stored.Objectives
	c.Options.Constraints = stored.Constraints
	c.Options.Formulas = stored.Formulas
	c.Options.Cost = stored.Cost
	c.Options.Workloads = stored.Workloads
	c.Workloads = stored.Workloads
	return nil
}

// Tighten gives a stored study of the same objectives the campaign's further constraints, and what it says of
// noise. It drops none, as those may have come from flags. applied names what it has given.
func (c *Campaign) Tighten(stored bayesopt.Definition) (tightened bayesopt.Definition, applied []string) {
	if !slices.EqualFunc(c.Options.Objectives, stored.Objectives, bayesopt.Objective.SameGoal) {
		return stored, nil
	}
	tightened = stored
	if c.has("noisy") && !slices.EqualFunc(c.Options.Objectives, stored.Objectives, sameNoise) {
		tightened.Objectives = c.Options.Objectives
		applied = append(applied, "noisy")
	}
	tightened.Constraints = slices.Clone(stored.Constraints)
	for _, further := range c.Options.Constraints {
		_, isParam := stored.Param(further.Metric)
		if !isParam && !implies(tightened.Constraints, further) {
			tightened.Constraints = append(tightened.Constraints, further)
			applied = append(applied, further.String())
		}
	}
	return tightened, applied
}

func sameNoise(a, b bayesopt.Objective) bool { return a.Noisy == b.Noisy && a.Exact == b.Exact }

// implies reports whether one of some constraints is at least as strict as another.
func implies(constraints []bayesopt.Constraint, other bayesopt.Constraint) bool {
	return slices.ContainsFunc(constraints, func(c bayesopt.Constraint) bool {
		switch {
		case c.Metric != other.Metric || c.AtLeast != other.AtLeast:
			return false
		case c.AtLeast:
			return c.Bound >= other.Bound
		default:
			return c.Bound <= other.Bound
		}
	})
}
