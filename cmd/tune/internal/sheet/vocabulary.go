package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tune/tune/bayesopt"
)

// A vocabulary maps the titles that a study's columns may have to their names.
type vocabulary struct {
	exact, folded     map[string]string
	isParam, isMetric map[string]bool
}

func newVocabulary(d bayesopt.Definition, metrics []string) vocabulary {
	v := vocabulary{
		exact:    map[string]string{},
		folded:   map[string]string{},
		isParam:  map[string]bool{},
		isMetric: map[string]bool{},
	}
	for _, name := range []string{TrialColumn, StateColumn, ReasonColumn, ExcludedColumn} {
		v.add(name)
	}
	for _, metric := range metrics {
		for _, name := range []string{metric, metric + StdErrSuffix} {
			v.add(name)
			v.isMetric[name] = true
		}
	}
	for _, spec := range d.Params {
		v.add(spec.Name)
		v.isParam[spec.Name] = true
	}
	if _, taken := v.folded[statusTitle]; !taken {
		v.folded[statusTitle] = statusColumn
	}
	return v
}

func (v vocabulary) add(name string) {
	v.exact[name] = name
	folded := fold(name)
	if other, taken := v.folded[folded]; taken && other != name {
		v.folded[folded] = "" // as for C and c: only the exact title will do
	} else {
		v.folded[folded] = name
	}
}

// fold drops what people change in a title without meaning to.
func fold(title string) string {
	lowered := strings.ToLower(norm.NFC.String(title))
	words := strings.FieldsFunc(lowered, func(r rune) bool { return unicode.IsSpace(r) || r == '_' })
	return strings.Join(words, " ")
}

var unitInTitle = regexp.MustCompile(`[(\[][^()]*[)\]]$`)

// name is empty for a title that means nothing to the study.
func (v vocabulary) name(title string) string {
	title = trimCell(title)
	if name, ok := v.exact[title]; ok {
		return name
	}
	withoutUnit := unitInTitle.ReplaceAllString(title, "")
	return cmp.Or(v.folded[fold(title)], v.folded[fold(withoutUnit)])
}

// A match is the name that a title stands for. Of two for one name, that of the lower rank counts.
type match struct {
	name    string
	rank    int
	isExact bool
}

// The ranks after those of a tool's prefixes.
const (
	plainRank   = 100 + iota
	percentRank // a bare percent sign follows the name
	ownRank     // one of the tool's fixed columns
)

// match reads a title as a tool writes them.
func (v vocabulary) match(t *tool, title string) match {
	title = trimCell(title)
	if name := v.name(title); name != "" {
		return match{name: name, rank: plainRank, isExact: name == title}
	}
	return cmp.Or(v.behind(t.params, title, v.isParam), v.behind(t.metrics, title, v.isMetric), v.inPercent(title))
}

// inPercent matches titles such as "water %", "water, %" and "water / %". No other unit can be told from a word
// of the name without its brackets.
func (v vocabulary) inPercent(title string) match {
	rest, found := strings.CutSuffix(title, "%")
	if !found {
		return match{}
	}
	name := v.name(strings.TrimRight(rest, " ,/"))
	if !v.isParam[name] && !v.isMetric[name] {
		return match{}
	}
	return match{name: name, rank: percentRank}
}

// behind matches what follows a prefix in a title, if that is among some names.
func (v vocabulary) behind(prefixes []string, title string, among map[string]bool) match {
	for rank, prefix := range prefixes {
		rest, found := cutPrefix(title, prefix)
		if !found {
			continue
		}
		if name := v.name(rest); among[name] {
			return match{name: name, rank: rank, isExact: name == rest}
		}
	}
	return match{}
}

// knows reports whether a title means anything to the study, whichever tool has written it.
func (v vocabulary) knows(title string) bool {
	title = trimCell(title)
	return v.name(title) != "" || v.inPercent(title) != match{} || slices.ContainsFunc(tools, func(t *tool) bool {
		return cmp.Or(v.behind(t.params, title, v.isParam), v.behind(t.metrics, title, v.isMetric)) != match{}
	})
}
