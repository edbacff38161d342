// Package shell reads and writes the words of a command as a POSIX shell does.
package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	inert      = regexp.MustCompile(`^[\pL\pN_./:=+,@%-]*$`)
	assignment = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	quotation  = regexp.MustCompile(`'[^']*'|"[^"]*"`)
)

// IsInert reports whether a shell reads a text as it stands, and not as code or as several words.
func IsInert(text string) bool { return inert.MatchString(text) }

// IsAssignment reports whether a shell would take a word before a command as NAME=VALUE.
func IsAssignment(word string) bool { return assignment.MatchString(word) }

// Quote writes a word so that a shell reads it back.
func Quote(word string) string {
	if word != "" && IsInert(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Join writes words so that a shell reads them back.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Quotations lists what stands in quotes in a script.
func Quotations(script string) []string {
	var texts []string
	for _, quoted := range quotation.FindAllString(script, -1) {
		texts = append(texts, quoted[1:len(quoted)-1])
	}
	return texts
}

// parse gives an empty tree for a script that is not in the language of sh or bash.
func parse(script string) *syntax.File {
	tree, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return new(syntax.File)
	}
	return tree
}

// HasPipe reports whether a script pipes one command into another.
func HasPipe(script string) bool {
	for node := range syntax.Preorder(parse(script)) {
		if pair, ok := node.(*syntax.BinaryCmd); ok && (pair.Op == syntax.Pipe || pair.Op == syntax.PipeAll) {
			return true
		}
	}
	return false
}

// IsScript reports whether word i is what a shell is given to run with -c.
func IsScript(words []string, i int) bool {
	hasC := false
	for j := i - 1; j >= 0; j-- { // only options may stand between the shell and its script
		word := words[j]
		switch {
		case isShell(word):
			return hasC
		case strings.HasPrefix(word, "--"):
		case strings.HasPrefix(word, "-"):
			hasC = hasC || strings.Contains(word, "c")
		case j == 0 || !takesOptionName(words[j-1]):
			return false
		}
	}
	return false
}

var shells = []string{"sh", "bash", "dash", "zsh", "ksh", "ash", "fish"}

func isShell(word string) bool { return slices.Contains(shells, programName(word)) }

// takesOptionName reports whether a shell's flag is followed by a name, as in -o pipefail or -eO extglob.
func takesOptionName(flag string) bool {
	return strings.HasPrefix(flag, "-") && strings.HasSuffix(strings.ToLower(flag), "o")
}
