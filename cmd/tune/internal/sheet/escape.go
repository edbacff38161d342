package sheet

import (
	"regexp"
	"strings"
)

// active matches text that a spreadsheet would run as a formula, and such text behind apostrophes.
var active = regexp.MustCompile(`^'*(\s*[=+@-]|[\t\r])`)

// Escape puts an apostrophe before text that a spreadsheet would take for a formula. Read takes it off again.
func Escape(text string) string {
	if active.MatchString(text) {
		return "'" + text
	}
	return text
}

func unescape(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && active.MatchString(rest) {
		return rest
	}
	return text
}
