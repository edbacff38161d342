package space

// A list is held as its JSON, in one form for all ways to write it. So values stay comparable, and are stored as text.

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// IsList reports whether a value of the parameter stands for a list.
func (s Spec) IsList(value any) bool {
	text, isText := value.(string)
	return s.Lists && isText && strings.HasPrefix(text, "[") && json.Valid([]byte(text))
}

var (
	// listToken matches a text in quotes, a bare word, or else any one character.
	listToken = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^][(),'"\s](?:[^][(),]*[^][(),\s])?|\S`)
	// zeroPadded matches a label such as 010.
	zeroPadded = regexp.MustCompile(`^[-+]?0\d`)
	// listWords has what JSON, YAML and Python write that is neither text nor a number. A tuple counts as a list.
	listWords = map[string]string{
		"[": "[", "]": "]", "(": "[", ")": "]", ",": ",",
		"true": "true", "True": "true", "false": "false", "False": "false", "null": "null", "None": "null",
	}
	// toDoubleQuotes rewrites what stands between Python's single quotes.
	toDoubleQuotes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`)
)

// ParseList gives the value that stands for a list in a [Spec] with Lists. It reads lists as JSON, YAML and Python
// write them on one line, and reports whether the text is one.
func ParseList(text string) (string, bool) {
	if !utf8.ValidString(text) {
		return "", false
	}
	var tokens []string
	for _, written := range listToken.FindAllString(text, -1) {
		token := listTokenAsJSON(written)
		if last := len(tokens) - 1; token == "]" && last >= 0 && tokens[last] == "," { // as in (64,)
			tokens = tokens[:last]
		}
		tokens = append(tokens, token)
	}
	isList := Spec{Lists: true}.IsList(strings.Join(tokens, " ")) // the spaces keep two numbers from joining
	return strings.Join(tokens, ""), isList
}

// listTokenAsJSON returns a token that it cannot read as it is, which is no JSON.
func listTokenAsJSON(token string) string {
	if word, known := listWords[token]; known {
		return word
	}
	if v, isNumber := parseDecimal(token); isNumber && !zeroPadded.MatchString(token) {
		return Spec{}.Format(v)
	}
	if token[0] != '"' && token[0] != '\'' {
		return Quote(token)
	}
	if len(token) < len(`""`) {
		return token
	}
	var text string
	if json.Unmarshal([]byte(`"`+toDoubleQuotes.Replace(token[1:len(token)-1])+`"`), &text) != nil {
		return token
	}
	return Quote(text)
}

// Quote writes a text as it stands in a list.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a text always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// listOf is the value that stands for a slice. It returns anything else as it is.
func listOf(slice any) any {
	encoded, err := json.Marshal(slice)
	if list, isList := ParseList(string(encoded)); err == nil && isList {
		return list
	}
	return slice
}

// A ListChoice is a parameter whose values are lists of E. Its methods are those of [Typed].
type ListChoice[E any] struct{ text Typed[string] }

// Lists is one of the given lists. Their items are numbers, text, bools, or lists again.
func Lists[E any](name string, values ...[]E) ListChoice[E] {
	spec := Spec{Name: name, Kind: ChoiceKind, Lists: true}
	for _, list := range values {
		spec.Values = append(spec.Values, valueOfList(list))
	}
	return ListChoice[E]{text: Typed[string]{spec: spec}}
}

// valueOfList takes nil for an empty list.
func valueOfList[E any](list []E) any {
	items := make([]any, len(list))
	for i, item := range list {
		items[i] = plain(item)
	}
	return listOf(items)
}

// Ordered tells that the lists are in order, and that neighbours behave alike.
func (p ListChoice[E]) Ordered(ordered bool) ListChoice[E] {
	p.text = p.text.Ordered(ordered)
	return p
}

// Default is the list in use today.
func (p ListChoice[E]) Default(list []E) ListChoice[E] {
	p.text.spec.Default = valueOfList(list)
	return p
}

// When makes the parameter active only where the condition holds.
func (p ListChoice[E]) When(condition func(Point) bool) ListChoice[E] {
	p.text = p.text.When(condition)
	return p
}

// Is returns the condition that the parameter is one of the lists.
func (p ListChoice[E]) Is(lists ...[]E) func(Point) bool {
	wanted := Lists(p.text.spec.Name, lists...).Spec().Values
	return func(point Point) bool { return slices.Contains(wanted, any(p.text.Of(point))) }
}

// Of returns a copy of the parameter's list in a point. It panics if the parameter is inactive there.
func (p ListChoice[E]) Of(point Point) []E {
	var list []E
	if err := json.Unmarshal([]byte(p.text.Of(point)), &list); err != nil {
		panic(fmt.Sprintf("bayesopt: the value of %s is no %T: %v", p.text.spec.Name, list, err))
	}
	return list
}

// Lookup returns the parameter's list in a point, and whether it is active there.
func (p ListChoice[E]) Lookup(point Point) ([]E, bool) {
	text, active := p.text.Lookup(point)
	var list []E
	if !active || json.Unmarshal([]byte(text), &list) != nil {
		return nil, false
	}
	return list, true
}

// Spec implements Param.
func (p ListChoice[E]) Spec() Spec { return p.text.Spec() }
