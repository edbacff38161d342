package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A schema is a part of the JSON Schema. The readers go by a value's text, while an editor goes by the type
// that YAML gives it, so each schema allows every type that acceptable text can have.
type schema map[string]any

// Schema returns the JSON Schema of config.yaml.
func Schema() []byte {
	nullable := slices.Clone(keys)
	for i, k := range nullable {
		nullable[i].value.schema = orNull(k.value.schema)
	}
	s := orNull(object(nullable))
	s["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	s["title"] = "tune's config.yaml"
	text, _ := json.MarshalIndent(s, "", "  ") // it has only text and whole numbers
	return append(text, '\n')
}

var (
	// anyScalar is what field.text reads. To YAML, a placeholder without quotes is a mapping of one key to null.
	anyScalar = schema{
		"type":                 []string{"string", "number", "boolean", "null", "object"},
		"minProperties":        1,
		"maxProperties":        1,
		"additionalProperties": typed("null"),
	}
	// wordsSchema is what field.texts reads.
	wordsSchema   = anyOf(anyScalar, listOf(anyScalar))
	numberSchema  = anyOf(typed("number"), matching(decimal.String()))
	booleanSchema = anyOf(typed("boolean"), matching(inAnyCase(booleanWords)))
	// quantitySchema is a number, or text that starts with one and ends in a unit.
	quantitySchema = anyOf(numberSchema, matching(`^[-+]?[.0-9].*[A-Za-z] ?$`))
	// valueSchema is what field.valueText reads.
	valueSchema = anyOf(anyScalar, typed("array"))
)

func typed(name string) schema       { return schema{"type": name} }
func matching(pattern string) schema { return schema{"type": "string", "pattern": pattern} }
func anyOf(all ...schema) schema     { return schema{"anyOf": all} }
func listOf(item schema) schema      { return schema{"type": "array", "items": item} }
func mapOf(value schema) schema      { return schema{"type": "object", "additionalProperties": value} }

// wordOf lists the words too, so that an editor can offer them.
func wordOf(words []string) schema { return anyOf(schema{"enum": words}, matching(inAnyCase(words))) }

func orNull(s schema) schema {
	name, isOneType := s["type"].(string)
	if !isOneType {
		return anyOf(s, typed("null"))
	}
	s = maps.Clone(s)
	s["type"] = []string{name, "null"}
	return s
}

// inAnyCase spells out a pattern for words of letters and digits, as JSON Schema has no flag to ignore case.
func inAnyCase(words []string) string {
	var pattern strings.Builder
	for _, r := range strings.Join(words, "|") {
		if unicode.IsLetter(r) {
			fmt.Fprintf(&pattern, "[%c%c]", r, unicode.ToUpper(r))
		} else {
			pattern.WriteRune(r)
		}
	}
	return "^(" + pattern.String() + ")$"
}

// object is the schema of a mapping that has a table of keys.
func object[T any](keys []key[T]) schema {
	properties := schema{}
	for _, k := range keys {
		s := maps.Clone(k.value.schema)
		s["description"] = k.help
		properties[k.name] = s
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false}
}
