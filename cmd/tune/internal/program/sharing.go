package program

import (
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// This file tells what the runs of a program would share. claim.go keeps them from doing so at once.

// needs tells what the runs of a program have to claim.
type needs struct {
	slot   bool
	number bool // the value of {trial.number}
	turn   bool // the whole working directory
}

func (p Program) needs(params []bayesopt.Spec) needs {
	places := slices.Clone(p.Prepare)
	for _, source := range p.sources() {
		places = append(places, p.Templates[source])
	}
	return needs{
		slot:   p.Slots != nil || slices.Contains(p.mentioned(), trialSlot),
		number: mentions(strings.Join(places, " "), trialNumber), // another study has the same
		turn:   p.sharedInput(params) != "",
	}
}

// Shared says what trials would overwrite for each other if they ran together. It is empty if there is nothing.
func (p Program) Shared(params []bayesopt.Spec) string {
	for _, path := range p.metricPaths() {
		if isConstant(path, p.withWorkload(params)) {
			return path
		}
	}
	return p.sharedInput(params)
}

// sharedInput is Shared for what the command is given.
func (p Program) sharedInput(params []bayesopt.Spec) string {
	for _, source := range p.sources() {
		if !keepsApart(p.Templates[source]) {
			return p.Templates[source]
		}
	}
	if p.builds(params) && !p.buildsApart() {
		return "what prepare makes"
	}
	return ""
}

// buildsApart reports whether prepare is told of a place that is the run's own, and the command can find it.
func (p Program) buildsApart() bool {
	return slices.ContainsFunc(ownPlaces, func(place string) bool {
		// A variable reaches every step, so a slot or a number in one does not say where the build goes.
		inPrepare := mentions(strings.Join(p.Prepare, " "), place)
		isFolder := place == trialDir || place == trialCheckpoint
		buildsThere := inPrepare || isFolder && p.gives(p.Prepare, place)
		return buildsThere && p.gives(p.Command, place)
	})
}

// ownPlaces are the placeholders that differ between any two runs that hold their claims.
var ownPlaces = []string{trialSlot, trialDir, trialNumber, trialCheckpoint}

// keepsApart reports whether a text names a place that is a run's own.
func keepsApart(text string) bool { return mentions(text, ownPlaces...) }

// varies reports whether a text passes on something of the trial's setting.
func varies(s string, params []bayesopt.Spec) bool {
	return slices.ContainsFunc(bracedNames(s), func(name string) bool {
		return name == allArgs || name == trialParams || name == trialSeed || isParam(name, params)
	})
}

// builds reports whether there is a prepare step that gets a parameter: in its words, in its environment, or in a
// template that it can find.
func (p Program) builds(params []bayesopt.Spec) bool {
	if p.Prepare == nil {
		return false
	}
	params = p.withWorkload(params)
	return varies(p.given(p.Prepare), params) || slices.ContainsFunc(p.sources(), func(source string) bool {
		return varies(p.texts[source].text, params) && p.prepareFinds(p.Templates[source])
	})
}

// prepareFinds reports whether prepare is told all that it needs to find a template's destination.
func (p Program) prepareFinds(destination string) bool {
	return !slices.ContainsFunc(ownPlaces, func(place string) bool {
		return mentions(destination, place) && !p.gives(p.Prepare, place)
	})
}
