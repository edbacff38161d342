package history

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// A Definition is what a study searches, and for what. Each change to it is stored as a new version.
type Definition struct {
	Params      []space.Spec `json:"parameters"`
	Rules       []space.Rule `json:"rules,omitempty"`
	Objectives  []Objective  `json:"objectives"`
	Constraints []Constraint `json:"constraints,omitempty"`
	Formulas    []Formula    `json:"formulas,omitempty"`
	Seed        uint64       `json:"seed,string"`
	// Cost names the metric that a trial is paid in, if any.
	Cost string `json:"cost,omitempty"`
	// Workloads name the inputs that each trial runs on, if there are several.
	Workloads []string `json:"workloads,omitempty"`
	// Start lists the settings to run first, whole or in part.
	Start []space.Point `json:"start,omitempty"`
	// Sources are what the study keeps of those that it learns from. They never change, so in a store, a version has
	// only the name of one that the previous version has.
	Sources []Source `json:"sources,omitempty"`
	// Setup and Metadata are those of the Options.
	Setup    string                     `json:"setup,omitempty"`
	Metadata map[string]json.RawMessage `json:"metadata,omitempty"`
	// Program is the tune command's set-up as format 1 stored it. It stands for Setup while that is empty.
	Program json.RawMessage `json:"program,omitempty"`
}

// Param finds a parameter by name.
func (d Definition) Param(name string) (space.Spec, bool) {
	i := slices.IndexFunc(d.Params, func(s space.Spec) bool { return s.Name == name })
	if i < 0 {
		return space.Spec{}, false
	}
	return d.Params[i], true
}

// Conditions lists the rules and the conditions of the parameters.
func (d Definition) Conditions() []*space.Rule {
	var all []*space.Rule
	for i := range d.Rules {
		all = append(all, &d.Rules[i])
	}
	for _, s := range d.Params {
		if s.When != nil {
			all = append(all, s.When)
		}
	}
	return all
}

// ParseRules gives a function to each rule and condition that has only a text, if that can be read.
func (d *Definition) ParseRules() {
	for i, rule := range d.Rules {
		if rule.Holds == nil {
			d.Rules[i], _ = space.ParseRule(rule.Text, d.Params) // Ask reports one without a function
		}
	}
	for _, spec := range d.Params {
		if spec.When != nil && spec.When.Holds == nil {
			*spec.When, _ = space.ParseCondition(spec.When.Text, d.Params)
		}
	}
}

// Clone returns a definition whose rules and parameters can be changed.
func (d Definition) Clone() Definition {
	d.Params = slices.Clone(d.Params)
	d.Rules = slices.Clone(d.Rules)
	d.Objectives = slices.Clone(d.Objectives)
	d.Constraints = slices.Clone(d.Constraints)
	d.Formulas = slices.Clone(d.Formulas)
	d.Workloads = slices.Clone(d.Workloads)
	d.Start = slices.Clone(d.Start)
	d.Sources = slices.Clone(d.Sources)
	d.Metadata = maps.Clone(d.Metadata)
	for i, o := range d.Objectives {
		if o.Match != nil {
			d.Objectives[i].Match = new(*o.Match)
		}
	}
	for i, s := range d.Params {
		if s.When != nil {
			d.Params[i].When = new(*s.When)
		}
	}
	return d
}

// Encoding maps the definition's settings to coordinates.
func (d Definition) Encoding() *space.Encoding { return space.NewEncoding(d.Params, d.Rules) }

// ExcludesAll reports whether there are trials, and each of them lies outside the space.
func (d Definition) ExcludesAll(trials []Trial) bool {
	encoding := d.Encoding()
	isInside := func(t Trial) bool { return encoding.Contains(t.Point) }
	return len(trials) > 0 && !slices.ContainsFunc(trials, isInside)
}

// Objections tells why a setting lies outside the space: each is a phrase such as "breaks the rule a < b".
func (d Definition) Objections(p space.Point) []string { return d.Encoding().Objections(p) }
