package program

import (
	"iter"
	"slices"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/shell"
)

// addedParams are those that have joined a study, each with its default as the program gets it.
// The earlier trials are taken to have had those, so the words that pass them change nothing.
type addedParams map[string]string

// passes reports whether a text holds a new parameter.
func (a addedParams) passes(s string) bool {
	return slices.ContainsFunc(bracedNames(s), func(name string) bool {
		_, added := a[name]
		return added
	})
}

// atDefaults is a text as it was when the new parameters were still fixed values.
func (a addedParams) atDefaults(s string) string {
	return braces.ReplaceAllStringFunc(s, func(match string) string {
		name, _ := unbraced(match)
		if value, added := a[name]; added {
			return value
		}
		return match
	})
}

// same reports whether the words are the old ones, plus some that pass the new parameters. As in an edit
// distance, it keeps the set of the old words' beginnings that each beginning of the new ones can stand for.
func (a addedParams) same(words, old []string) bool {
	reached := make([]map[int]bool, len(words)+1)
	for i := range reached {
		reached[i] = map[int]bool{}
	}
	reached[0][0] = true
	for i, word := range words {
		passes := a.passes(word)
		fixed := a.atDefaults(word)
		isTheirFlag := shell.IsFlag(word) && i+1 < len(words) && a.passes(words[i+1])
		for j := range reached[i] {
			if j < len(old) && (fixed == old[j] || passes && a.sameParts(word, old[j])) {
				reached[i+1][j+1] = true
			}
			if passes {
				reached[i+1][j] = true
			}
			if isTheirFlag {
				reached[i+2][j] = true
			}
		}
	}
	return reached[len(words)][len(old)]
}

// sameParts compares within a word, as in a script or a list of options.
func (a addedParams) sameParts(word, old string) bool {
	split := parts(word)
	return len(split) > 1 && a.same(split, parts(old))
}

func parts(word string) []string {
	return strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n,", r) })
}

// mostMixedLines bounds the lines of a template for which each mixture of the two cases below is tried.
const mostMixedLines = 10

// formerTexts yields what a template may have been. A line that passes a new parameter either held its default,
// or was not there. Only a digest of the former text is known, so the cases have to be tried.
func (a addedParams) formerTexts(template string) iter.Seq[string] {
	lines := slices.Collect(strings.Lines(template))
	var passing []int
	for i, line := range lines {
		if a.passes(line) {
			passing = append(passing, i)
		}
	}
	groups := len(passing)
	if groups > mostMixedLines {
		groups = 1
	}
	return func(yield func(string) bool) {
		for absent := range 1 << groups { // a bit for each group of lines
			former := slices.Clone(lines)
			for k, i := range passing {
				former[i] = a.atDefaults(lines[i])
				if absent>>(k%groups)&1 == 1 {
					former[i] = ""
				}
			}
			if !yield(strings.Join(former, "")) {
				return
			}
		}
	}
}
