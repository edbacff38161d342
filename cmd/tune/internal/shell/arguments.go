package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// positional matches where a script reads its arguments: $1, ${10}, $* or $@ (POSIX, sections 2.5.1 and 2.5.2).
var positional = regexp.MustCompile(`\$([\d*@]|\{(\d+|[*@])\})`)

// WithArguments writes the arguments of a shell's script into it, where it reads them. The result shows which
// argument goes where, and is not fit to run.
func WithArguments(words []string) []string {
	filled := slices.Clone(words)
	for i, word := range words {
		if IsScript(words, i) {
			filled[i] = positional.ReplaceAllStringFunc(word, func(reference string) string {
				return argument(words[i+1:], strings.Trim(reference, "${}"))
			})
		}
	}
	return filled
}

// argument gives the text of a positional parameter. The arguments start with $0.
func argument(arguments []string, name string) string {
	n, err := strconv.Atoi(name)
	switch {
	case n >= len(arguments):
		return ""
	case err != nil: // it is * or @
		return strings.Join(arguments[1:], " ")
	default:
		return arguments[n]
	}
}
