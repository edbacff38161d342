package config

import (
	"encoding/json"
	"strings"

	"github.com/tune/tune/bayesopt/space"
)

// longestList, in bytes, bounds what YAML's aliases can make of a short file, and ends a list that holds itself.
const longestList = 10_000

// valueText is the text of a choice's value. That of a list is JSON without spaces, with numbers as they were written.
func (f field) valueText() (string, error) {
	if !f.isList() {
		return f.text()
	}
	var list strings.Builder
	err := f.writeJSON(&list)
	return list.String(), err
}

func (f field) writeJSON(to *strings.Builder) error {
	if to.Len() > longestList {
		return f.errorf("a list may take at most %d bytes", longestList)
	}
	if !f.isList() {
		item, err := f.itemJSON()
		to.WriteString(item)
		return err
	}
	to.WriteByte('[')
	for i, item := range f.items() {
		if i > 0 {
			to.WriteByte(',')
		}
		if err := item.writeJSON(to); err != nil {
			return err
		}
	}
	to.WriteByte(']')
	return nil
}

// itemJSON gives an item of a list the type that it would have as a value of a choice.
func (f field) itemJSON() (string, error) {
	if f.isMap() {
		return "", f.errorf("a list may hold numbers, text, bools and lists, but no mapping")
	}
	if f.isNull() {
		return "null", nil
	}
	written := f.node.Value
	value := naturalValue(written, f.isQuoted())
	if _, isText := value.(string); isText {
		return space.Quote(written), nil
	}
	if json.Valid([]byte(written)) {
		return written, nil
	}
	return space.Spec{}.Format(value), nil // as for .5 and True
}
