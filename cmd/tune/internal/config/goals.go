package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
)

// checkColumn refuses a name that could not have its own column in a table of trials.
func checkColumn(name string) error {
	if name == "trial" || name == "state" || strings.HasPrefix(name, "trial.") {
		return errors.New("this name is taken by a column of tune's own tables: choose another")
	}
	if name == "" || strings.Contains(name, "=") {
		return errors.New("a name must not be empty, or hold an equals sign")
	}
	return nil
}

// checkMetric refuses a name for a metric. The error is that of the given field.
func (c *Campaign) checkMetric(name string, f field) error {
	if err := checkColumn(name); err != nil {
		return f.errorf("%s: %w", name, err)
	}
	if _, isParam := c.Definition().Param(name); isParam {
		return f.errorf("%s is the name of a parameter, so it cannot be a metric too", name)
	}
	return nil
}

func readMinimized(c *Campaign, f field) error { return readObjectives(c, f, false) }
func readMaximized(c *Campaign, f field) error { return readObjectives(c, f, true) }

func readObjectives(c *Campaign, f field, maximize bool) error {
	names, err := f.texts()
	if err != nil {
		return err
	}
	for _, name := range names {
		if len(trimmedItems(name)) > 1 {
			return f.errorf("write several metrics as a list: [%s]", name)
		}
		if err := c.addObjective(bayesopt.Objective{Name: name, Maximize: maximize}, f); err != nil {
			return err
		}
	}
	return nil
}

func (c *Campaign) addObjective(objective bayesopt.Objective, f field) error {
	if slices.Contains(c.Definition().Metrics(), objective.Name) {
		return f.errorf("%s is an objective twice", objective.Name)
	}
	if err := c.checkMetric(objective.Name, f); err != nil {
		return err
	}
	objective.Noisy = launch.IsTime(objective.Name)
	c.Options.Objectives = append(c.Options.Objectives, objective)
	return nil
}

var matchSchema = anyOf(mapOf(numberSchema), matching("="), listOf(matching("=")))

func readMatched(c *Campaign, f field) error {
	entries, err := matchEntries(f)
	if err != nil {
		return err
	}
	for _, e := range entries {
		value, err := e.number()
		if err != nil {
			return err
		}
		if err := c.addObjective(bayesopt.Match(e.name, value), e.field); err != nil {
			return err
		}
	}
	return nil
}

// matchEntries reads a mapping, or the items METRIC=VALUE of a flag.
func matchEntries(f field) ([]entry, error) {
	if f.isMap() {
		return f.entries(nil)
	}
	var entries []entry
	for _, item := range f.items() {
		written, _ := item.text() // what is no text has no value either
		name, value, hasValue := strings.Cut(written, "=")
		if !hasValue {
			return nil, item.errorf("give each metric with its value, as in match: {pH: 7} or --match pH=7")
		}
		name = strings.TrimSpace(name)
		entries = append(entries, entry{name: name, field: f.child(scalar(strings.TrimSpace(value)), name, item.line)})
	}
	return entries, nil
}

func readCost(c *Campaign, f field) error {
	name, err := f.text()
	if err != nil {
		return err
	}
	if _, isParam := c.Definition().Param(name); isParam {
		return f.errorf("%s is a parameter: to pay by it, name a metric that has it for its formula", name)
	}
	if len(trimmedItems(name)) > 1 {
		return f.errorf("it is one metric: to add several up, name a metric that has their sum for its formula")
	}
	c.Options.Cost = name
	return c.checkMetric(name, f)
}

func readNoisy(c *Campaign, f field) error {
	noisy, err := f.boolean()
	if err != nil {
		return err
	}
	for i := range c.Options.Objectives {
		c.Options.Objectives[i].Noisy = noisy
		c.Options.Objectives[i].Exact = !noisy
	}
	return nil
}

func readTarget(c *Campaign, f field) error {
	target, err := f.number()
	c.Options.Target = &target
	return err
}
