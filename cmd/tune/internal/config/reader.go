package config

import (
	"strings"
	"time"

	"github.com/tune/tune/internal/xslices"
)

// A key is one setting of a T. The tables of keys are the one source of the validation, the flags,
// the environment variables and the JSON Schema.
type key[T any] struct {
	name  string
	help  string
	value reader[T]
}

// A reader reads a key's value into a T, and describes what it accepts.
type reader[T any] struct {
	read   func(*T, field) error
	schema schema
	// flag is the word for the value in the help of the key's flag, or one of the following.
	flag string
}

const (
	noFlag     = ""     // the key has neither a flag nor a variable
	switchFlag = "BOOL" // its flag needs no value
)

func names[T any](keys []key[T]) []string {
	return xslices.Map(keys, func(k key[T]) string { return k.name })
}

// readAll reads a mapping in the order of the table.
func readAll[T any](keys []key[T], into *T, f field) error {
	given, err := f.byKey(names(keys))
	if err != nil {
		return err
	}
	return readGiven(keys, into, given)
}

// readGiven reads those of the keys that have a value, in the order of the table.
func readGiven[T any](keys []key[T], into *T, given map[string]field) error {
	for _, k := range keys {
		f, isGiven := given[k.name]
		if !isGiven {
			continue
		}
		if err := k.value.read(into, f); err != nil {
			return err
		}
	}
	return nil
}

// readBy is the reader of a key that may look at, and change, all of a T.
func readBy[T any](read func(*T, field) error, s schema, flag string) reader[T] {
	return reader[T]{read: read, schema: s, flag: flag}
}

// parsedBy is the reader of a key whose value goes to one place in a T. The functions below are its common cases.
func parsedBy[T, V any](parse func(field) (V, error), s schema, flag string, place func(*T) *V) reader[T] {
	read := func(into *T, f field) error {
		value, err := parse(f)
		*place(into) = value
		return err
	}
	return readBy(read, s, flag)
}

func aText[T any](flag string, place func(*T) *string) reader[T] {
	return parsedBy(field.text, anyScalar, flag, place)
}

func aList[T any](flag string, place func(*T) *[]string) reader[T] {
	return parsedBy(field.texts, wordsSchema, flag, place)
}

func aCommand[T any](place func(*T) *[]string) reader[T] {
	return parsedBy(parseCommand, wordsSchema, "LINE", place)
}

func aMapping[T any](parse func(field) (map[string]string, error), place func(*T) *map[string]string) reader[T] {
	return parsedBy(parse, mapOf(anyScalar), noFlag, place)
}

func aNumber[T any](place func(*T) *float64) reader[T] {
	return parsedBy(field.number, numberSchema, "NUMBER", place)
}

func aBool[T any](place func(*T) *bool) reader[T] {
	return parsedBy(field.boolean, booleanSchema, noFlag, place)
}

func aCount[T any](least, most int, place func(*T) *int) reader[T] {
	parse := func(f field) (int, error) { return f.count(least, most) }
	inRange := schema{"type": "integer", "minimum": least, "maximum": most}
	return parsedBy(parse, anyOf(inRange, matching(decimal.String())), "N", place)
}

func aDuration[T any](place func(*T) *time.Duration) reader[T] {
	return parsedBy(field.duration, typed("string"), "TIME", place)
}

func aWord[T any, V ~string](words []string, place func(*T) *V) reader[T] {
	parse := func(f field) (V, error) {
		word, err := f.oneOf(words...)
		return V(word), err
	}
	return parsedBy(parse, wordOf(words), strings.Join(words, "|"), place)
}
