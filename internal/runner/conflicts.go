package runner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/metric"
)

// Conflicts lists how the program differs from an earlier one so that their results do not compare.
// The words that pass the added parameters are no difference.
func (p Program) Conflicts(old Program, d bayesopt.Definition, added []string) (differences []string) {
	if old.Command == nil || p.Command == nil { // a study by hand may go on with a program, and the reverse
		return nil
	}
	for _, step := range []struct {
		name    string
		was, is []string
	}{{"prepare step", old.Prepare, p.Prepare}, {"command", old.Command, p.Command}} {
		if !sameWithout(step.is, step.was, added, d) {
			differences = append(differences, fmt.Sprintf("the %s was: %s\n  and is now: %s", step.name, Join(step.was), Join(step.is)))
		}
	}
	if p.Verify != nil && !sameWithout(p.Verify, old.Verify, added, d) {
		differences = append(differences, "the earlier trials have not passed the verify step "+Join(p.Verify))
	}
	for _, name := range slices.Sorted(maps.Keys(old.Env)) {
		if is, ok := p.Env[name]; !ok || !sameWithout(strings.Fields(is), strings.Fields(old.Env[name]), added, d) {
			if slices.ContainsFunc(identifiers(old.Env[name]), func(n string) bool { _, isParam := d.Param(n); return isParam }) {
				differences = append(differences, fmt.Sprintf("the variable %s was %s", name, Join([]string{old.Env[name]})))
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(old.Digests)) {
		needed := added != nil && strings.HasPrefix(what, templateDigest) // a new parameter needs its lines
		if is, kept := p.Digests[what]; kept && is != old.Digests[what] && !needed {
			differences = append(differences, what+" has changed")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old.Bools)) {
		if _, kept := d.Param(name); kept && p.Bools[name] != old.Bools[name] {
			differences = append(differences, fmt.Sprintf("the spelling of %s has changed", name))
		}
	}
	for _, is := range p.Metrics {
		i := slices.IndexFunc(old.Metrics, func(was metric.Spec) bool { return was.Name == is.Name })
		if i >= 0 && old.Metrics[i] != is && slices.Contains(d.Metrics(), is.Name) {
			differences = append(differences, fmt.Sprintf("the way to read %s has changed", is.Name))
		}
	}
	return differences
}

// sameWithout reports whether the words are the old ones, plus some that pass the added parameters.
func sameWithout(words, old, added []string, d bayesopt.Definition) bool {
	var match func(words, old []string) bool
	passes := func(word string) bool {
		return slices.ContainsFunc(identifiers(word), func(name string) bool { return slices.Contains(added, name) })
	}
	// A fixed value that has become a parameter is no difference if it is the default.
	atDefaults := func(word string) string {
		for _, name := range added {
			if spec, _ := d.Param(name); spec.Default != nil {
				word = strings.ReplaceAll(word, "{"+name+"}", spec.Format(spec.Default))
			}
		}
		return word
	}
	// Within a word, as in a script or a list of options, the same holds of its parts.
	parts := func(word string) []string {
		return strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n,", r) })
	}
	match = func(words, old []string) bool {
		switch {
		case len(words) == 0:
			return len(old) == 0
		case len(old) > 0 && (atDefaults(words[0]) == old[0] || passes(words[0]) && len(parts(words[0])) > 1 && match(parts(words[0]), parts(old[0]))) &&
			match(words[1:], old[1:]):
			return true
		case passes(words[0]):
			return match(words[1:], old)
		default:
			return len(words) > 1 && isFlag(words[0]) && passes(words[1]) && match(words[2:], old)
		}
	}
	return match(words, old)
}
