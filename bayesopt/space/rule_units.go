package space

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// ruleToken matches each number of a rule with the letters after it, and whatever else may hold digits: texts,
// comments, names, and the dots of a range.
var ruleToken = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" +
	`|//[^\n]*|/\*.*?\*/|[\pL_$][\pL\pN_$]*|\.\.|` + unsignedNumber + `[\pL\pN_$]*`)

// withoutUnits writes the sizes and durations of a rule in bytes and seconds, as the language has no units.
// It also returns those that it has found, with their measures.
func withoutUnits(source string) (string, map[string][]Measure) {
	found := map[string][]Measure{}
	rewritten := ruleToken.ReplaceAllStringFunc(source, func(token string) string {
		if !HasUnit(token) {
			return token
		}
		found[token] = measuresOf(token)
		q, _ := found[token][0].parse(token)
		return Spec{}.Format(q.value)
	})
	return rewritten, found
}

// checkUnits refuses a rule or a formula whose units could be meant otherwise, as 10k could mean 10,000.
// It takes what withoutUnits has found, and the names that are read.
func checkUnits(quantities map[string][]Measure, params []Spec, read []string) error {
	measured := map[Measure]bool{}
	for _, spec := range params {
		if spec.Unit == "" || !slices.Contains(read, spec.Name) {
			continue
		}
		if spec.hasUnsureMeasure() {
			return fmt.Errorf("%s is in m, which may be megabytes or minutes: "+
				"write its max in a larger unit, as in 0.5g or 0.5h", spec.Name)
		}
		measured[spec.Measure] = true
	}
	for _, text := range slices.Sorted(maps.Keys(quantities)) {
		measures := quantities[text]
		if len(measures) > 1 {
			return fmt.Errorf("%s may be megabytes or minutes: here, write MB or min", text)
		}
		if !measured[measures[0]] {
			return fmt.Errorf("%s has a unit, but the expression reads no parameter in %s", text, measures[0])
		}
	}
	return nil
}
