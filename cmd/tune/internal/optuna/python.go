package optuna

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A pythonValue is a value as Python's json module writes it.
type pythonValue string

// token matches a string, or one of the words that Python adds to JSON.
var token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?Infinity|NaN`)

// wordMark starts a string that stands for one of those words. It is in Unicode's noncharacters, so no text has it.
const wordMark = "\uFDD0"

// unmarshalPython is json.Unmarshal for text that may hold NaN and Infinity.
func unmarshalPython(body string, into any) error {
	quoted := token.ReplaceAllStringFunc(body, func(found string) string {
		if strings.HasPrefix(found, `"`) {
			return found
		}
		return `"` + wordMark + found + `"`
	})
	return json.Unmarshal([]byte(quoted), into)
}

var markedWord = regexp.MustCompile(`"` + wordMark + `(-?Infinity|NaN)"`)

// UnmarshalJSON implements json.Unmarshaler.
func (v *pythonValue) UnmarshalJSON(body []byte) error {
	var compact bytes.Buffer
	err := json.Compact(&compact, body)
	*v = pythonValue(markedWord.ReplaceAllString(compact.String(), "$1"))
	return err
}

// number reports whether the value is a number, finite or not.
func (v pythonValue) number() (float64, bool) {
	number, err := strconv.ParseFloat(string(v), 64)
	return number, err == nil
}

// none is the choice that stands for Python's None.
const none = "None"

// firstInexactInt is where a float64 stops telling whole numbers apart.
const firstInexactInt = 1 << 53

// choice gives the value as a parameter can have it, and its spelling. What is no text, bool or exact and finite
// number becomes text, such as None or [64,64].
func (v pythonValue) choice() (value any, spelling string) {
	written := string(v)
	number, isNumber := v.number()
	isInt := !strings.ContainsAny(written, ".eE")
	var text string
	switch {
	case written == "null":
		return none, none
	case written == "true", written == "false":
		return written == "true", written
	case isNumber && !isInt:
		return number, written
	case isNumber && math.Abs(number) < firstInexactInt:
		return int(number), written
	case json.Unmarshal([]byte(written), &text) == nil:
		return text, text
	default:
		return written, written
	}
}
