package program

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/cmd/tune/internal/shell"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// A comparison holds a program against the one that a study has stored.
type comparison struct {
	live      Program
	is, was   Program // both as they are stored
	params    []bayesopt.Spec
	added     addedParams
	isFormat1 bool
}

// Conflicts lists how a program differs from an earlier one, so that their results do not compare. stored is
// its own stored form. What passes a parameter that is not among the earlier ones is no difference.
func (p Program) Conflicts(stored, old Program, params, earlier []bayesopt.Spec) []string {
	if old.Command == nil || p.Command == nil { // a study by hand may go on with a program, and the reverse
		return nil
	}
	c := comparison{live: p, is: stored, was: old, params: params, added: addedParams{}, isFormat1: old.Salt == ""}
	if c.isFormat1 { // it stored credentials as they were typed
		c.was = old.Stored(earlier, stored.Salt)
		maps.Copy(c.was.Digests, old.Digests)
	}
	for _, spec := range params {
		if !isParam(spec.Name, earlier) {
			c.added[spec.Name] = p.spellDefault(spec)
		}
	}
	return slices.Concat(c.commands(), c.credentials(), c.variables(), c.templates(), c.spellings(), c.metrics())
}

func (p Program) spellDefault(spec bayesopt.Spec) string {
	if spec.Default == nil {
		return braced(spec.Name)
	}
	return p.spell(spec, spec.Default)
}

// same compares words. A folder that was moved is the same in its new place.
func (c comparison) same(is, was []string) bool {
	moved := make([]string, len(was))
	for i, word := range was {
		moved[i] = strings.ReplaceAll(word, c.was.Dir+"/", c.is.Dir+"/")
	}
	return c.added.same(is, was) || c.added.same(is, moved)
}

func (c comparison) commands() (differences []string) {
	differences = append(differences, c.step("prepare step", c.is.Prepare, c.was.Prepare)...)
	differences = append(differences, c.step("command", c.is.Command, c.was.Command)...)
	if c.was.Verify == nil && !c.same(c.is.Verify, nil) {
		return append(differences, "the earlier trials have not passed the verify step "+shell.Join(c.is.Verify))
	}
	return append(differences, c.step("verify step", c.is.Verify, c.was.Verify)...)
}

func (c comparison) step(name string, is, was []string) []string {
	if c.same(is, was) {
		return nil
	}
	return []string{fmt.Sprintf("the %s was: %s\n  and is now: %s", name, shell.Join(was), shell.Join(is))}
}

func (c comparison) credentials() (differences []string) {
	for _, key := range slices.Sorted(maps.Keys(c.was.Digests)) {
		where, isCredential := strings.CutPrefix(key, credentialKey)
		is, kept := c.is.Digests[key]
		isOfSetup := where != "slurm" && where != launch.CleanupStep
		matters := isOfSetup && !c.live.ignores(strings.TrimPrefix(where, envPrefix))
		if isCredential && kept && matters && is != c.was.Digests[key] {
			differences = append(differences, key+" has changed (written as {env.NAME}, it could change freely)")
		}
	}
	return differences
}

func (c comparison) variables() (differences []string) {
	earlier := slices.Concat(slices.Collect(maps.Keys(c.was.Env)), c.was.Withheld)
	for _, name := range xslices.Union(earlier, slices.Collect(maps.Keys(c.live.Env))) {
		value, kept := c.live.Env[name]
		switch {
		case c.live.ignores(name):
		case !kept:
			differences = append(differences, variableKey+name+" was removed")
		case !slices.Contains(earlier, name):
			if !c.added.passes(value) {
				differences = append(differences, variableKey+name+" is new")
			}
		case !c.sameVariable(name):
			differences = append(differences, variableKey+name+" has changed")
		}
	}
	return differences
}

func (c comparison) sameVariable(name string) bool {
	if was, stored := c.was.Env[name]; stored {
		is, stored := c.is.Env[name]
		return stored && c.same([]string{is}, []string{was})
	}
	key := variableKey + name
	value := c.live.Env[name]
	was, known := c.was.Digests[key]
	if c.isFormat1 {
		return !known || was == format1Digest(text.RedactAsFormat1(c.added.atDefaults(value)))
	}
	if was == c.is.Digests[key] {
		return true
	}
	former := strings.ReplaceAll(c.added.atDefaults(value), c.is.Dir, c.was.Dir)
	return former != value && was == slowDigest(c.was.Salt, key, former)
}

// format1Digest is what format 1 stored for a variable or a template.
func format1Digest(content string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(content))) }

func (c comparison) templates() (differences []string) {
	for _, source := range xslices.Union(c.was.sources(), c.is.sources()) {
		was, had := c.was.Templates[source]
		is, has := c.is.Templates[source]
		switch {
		case !had:
			differences = append(differences, templateKey+source+" is new")
		case !has:
			differences = append(differences, templateKey+source+" was removed")
		case !c.same([]string{is}, []string{was}):
			move := fmt.Sprintf(" went to %s, and now goes to %s", was, is)
			differences = append(differences, templateKey+source+move)
		case !c.live.ignores(source) && !c.sameTemplate(source):
			differences = append(differences, templateKey+source+" has changed")
		}
	}
	return differences
}

func (c comparison) sameTemplate(source string) bool {
	was := c.was.Digests[templateKey+source]
	for former := range c.added.formerTexts(c.live.texts[source].text) {
		sameInFormat1 := c.isFormat1 && was == format1Digest(former)
		if sameInFormat1 || was == text.Digest(c.was.Salt+former) {
			return true
		}
	}
	return false
}

func (c comparison) spellings() (differences []string) {
	for _, spec := range c.params {
		_, isNew := c.added[spec.Name]
		if !isNew && c.is.Bools[spec.Name] != c.was.Bools[spec.Name] {
			differences = append(differences, fmt.Sprintf("the spelling of %s has changed", spec.Name))
		}
	}
	return differences
}

func (c comparison) metrics() (differences []string) {
	for _, is := range c.is.Metrics {
		differs := func(was metric.Spec) bool { return was.Name == is.Name && !c.sameMetric(is, was) }
		if slices.ContainsFunc(c.was.Metrics, differs) {
			differences = append(differences, fmt.Sprintf("the way to read %s has changed", is.Name))
		}
	}
	return differences
}

func (c comparison) sameMetric(is, was metric.Spec) bool {
	if is.File != "" && was.File != "" && c.same([]string{is.File}, []string{was.File}) {
		was.File = is.File
	}
	return is == was
}
