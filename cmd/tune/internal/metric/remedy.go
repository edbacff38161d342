package metric

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// twoReadings are two lines that give different things under one name.
type twoReadings [2]sample

func newTwoReadings(first, second *sample) *twoReadings {
	var both twoReadings
	both[0].set(first.text, &first.mention)
	both[1].set(second.text, &second.mention)
	return &both
}

// underHeadings are two lines that only their headings tell apart.
func underHeadings(first, second *sample) *twoReadings {
	both := newTwoReadings(first, second)
	both[0].headings, both[1].headings = slices.Clone(first.headings), slices.Clone(second.headings)
	return both
}

// explain shows both lines, each with the setting that picks it.
func (r *twoReadings) explain(name string) error {
	first, second := &r[0], &r[1]
	return fmt.Errorf("%s has two readings, so add one of these under `metrics`: %s to read %q, or %s to read %q",
		name, remedy(name, first, second), first.excerpt(), remedy(name, second, first), second.excerpt())
}

// remedy is the entry under metrics that reads one line and not the other.
func remedy(name string, wanted, other *sample) string {
	isSection := len(wanted.series) > 0 && !bytes.Contains(wanted.text, wanted.series)
	if isSection && !bytes.Equal(wanted.series, other.series) {
		return fmt.Sprintf("the name %s in its place", yamlText(string(wanted.series)+name))
	}
	return entry(name, "line", linePattern(wanted, other))
}

func entry(name, key, value string) string {
	return fmt.Sprintf("`%s: {%s: %s}`", yamlText(name), key, yamlText(value))
}

var plainYAML = regexp.MustCompile(`^[\pL_][\pL\pN_/.-]*$`)

func yamlText(s string) string {
	if plainYAML.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

// linePattern is a regular expression that matches lines like the wanted one, and not the other.
func linePattern(wanted, other *sample) string {
	start := "^"
	if areApart(wanted.headings, other.headings) {
		start += regexp.QuoteMeta(string(wanted.headings))
	}
	if len(wanted.series) > 0 && bytes.HasPrefix(wanted.text, wanted.series) {
		return start + regexp.QuoteMeta(processors.ReplaceAllString(string(wanted.series), "")) + `(-\d+)?\s`
	}
	var own label
	own.parse(wanted)
	if start != "^" {
		if len(own.before) > 0 {
			start += `.*\b` + regexp.QuoteMeta(string(own.before[0]))
		}
		return strings.TrimSpace(start)
	}
	tag := tagBefore(wanted.text, wanted.start).of(wanted.text)
	for _, word := range slices.Concat(own.before, own.after, [][]byte{own.counterName, tag}) {
		literal := regexp.QuoteMeta(string(word))
		for _, pattern := range []string{literal, `\b` + literal + `\b`, literal + `[^\d.]`} {
			if len(word) > 0 && tellsApart(pattern, wanted, other) {
				return pattern
			}
		}
	}
	// It has no word of its own, so it is known by all that leads up to its value, or else by all that it has.
	valueEnd := tokenEnd(wanted.text, min(wanted.start, len(wanted.text)), wanted.isRow)
	if pattern := "^" + generalised(wanted.text[:valueEnd]); tellsApart(pattern, wanted, other) {
		return pattern
	}
	return "^" + generalised(prefix(wanted.text, excerptBytes)) + "$"
}

// processors is the end of a Go benchmark's name, which differs between machines.
var processors = regexp.MustCompile(`-\d+$`)

func tellsApart(pattern string, wanted, other *sample) bool {
	re, err := regexp.Compile(pattern)
	return err == nil && re.Match(wanted.text) && !re.Match(other.text)
}

// varying matches what differs between lines of one kind: numbers, and the padding and bars around them.
var varying = regexp.MustCompile(`[^\pL]*\d(?:[eE][-+]\d|[^\pL])*`)

// generalised is a pattern for a text with any numbers in it.
func generalised(text []byte) string {
	parts := varying.Split(strings.ToValidUTF8(string(text), "0"), -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return strings.Join(parts, `[\W\de]+`)
}

// explainTwoValues names the remedy for a line that has the metric twice.
func explainTwoValues(spec Spec, s *sample) error {
	const both = "cannot read %s in %q: it has two different values on one line: "
	if spec.Regex != "" {
		return fmt.Errorf(both+"make its `regex` match only one", spec.Name, s.excerpt())
	}
	var options []string
	for _, start := range appendPlaces(nil, s.text, []byte(spec.Name), 0, len(s.text)) {
		words := bytes.Fields(s.text[max(0, start-excerptLead):start])
		if len(words) > 0 && isLetter(words[len(words)-1][0]) && len(options) < 2 {
			options = append(options, yamlText(string(words[len(words)-1])+" "+spec.Name))
		}
	}
	fullNames := cmp.Or(strings.Join(options, " or "), "one with spaces")
	return fmt.Errorf(both+"use its full name, such as %s, or give it a `regex`", spec.Name, s.excerpt(), fullNames)
}

// explainLongerName is for a curve that is followed by what may be its summary, as in "rmse mean=56.98".
func explainLongerName(name, longer string, curve, summary *sample) error {
	return fmt.Errorf("%s has two readings: use the name %s to read %q, or add %s under `metrics` to read %q",
		name, yamlText(longer), summary.excerpt(), entry(name, "line", linePattern(curve, summary)), curve.excerpt())
}
