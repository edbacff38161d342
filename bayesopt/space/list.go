package space

// A list is held as its JSON, in one form for all ways to write it. So values stay comparable, and are stored as text.

import (
	"encoding/json"
	"regexp"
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
