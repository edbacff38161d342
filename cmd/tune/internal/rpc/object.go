package rpc

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// An object is a JSON object whose members are still to be read. Decoding into a struct would match names
// in any case, and take a number that is null or missing for 0.
type object map[string]json.RawMessage

func parseObject(what string, value json.RawMessage) (object, error) {
	var members object
	if json.Unmarshal(value, &members) != nil || members == nil {
		return nil, service.Usagef("%s must be %s", what, anObject)
	}
	return members, nil
}

// What a member must be, in the words of an error.
const (
	anyValue  = "JSON"
	anObject  = "an object"
	aString   = "a string"
	aNumber   = "a number"
	anInteger = "an integer"
	aBoolean  = "true or false"
)

// A member is a name that an object may have, and the variable for its value.
type member struct {
	name       string
	mustBe     string
	into       any
	isRequired bool
}

func required(name, mustBe string, into any) member {
	return member{name: name, mustBe: mustBe, into: into, isRequired: true}
}

func optional(name, mustBe string, into any) member {
	return member{name: name, mustBe: mustBe, into: into}
}

// read decodes the given members, and refuses any other. One that is null counts as left out.
func (o object) read(members ...member) error {
	var names []string
	for _, m := range members {
		names = append(names, m.name)
	}
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !slices.Contains(names, name) {
			return service.Usagef("there is no key %s", unknown(name, names))
		}
	}
	for _, m := range members {
		value := o[m.name]
		isGiven := value != nil && string(value) != "null"
		if !isGiven && m.isRequired {
			return service.Usagef("%s is missing", m.name)
		}
		if isGiven && json.Unmarshal(value, m.into) != nil {
			return service.Usagef("%s must be %s", m.name, m.mustBe)
		}
	}
	return nil
}

// longestName is how many characters of a client's name an error repeats.
const longestName = 100

// unknown quotes a name, and says what may have been meant.
func unknown(name string, known []string) string {
	name = text.Clip(name, longestName)
	return fmt.Sprintf("%q: %s", name, text.Suggest(name, known))
}

// nonFinite has the ways to write what JSON has no number for. JavaScript writes each of them as null.
var nonFinite = map[string]float64{
	`null`:        math.NaN(),
	`"NaN"`:       math.NaN(),
	`"Infinity"`:  math.Inf(1),
	`"-Infinity"`: math.Inf(-1),
}

// parseMetric reads a number, which need not be finite.
func parseMetric(written json.RawMessage) (value float64, ok bool) {
	if value, isNonFinite := nonFinite[string(written)]; isNonFinite {
		return value, true
	}
	value, err := strconv.ParseFloat(string(written), 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange) // beyond the range, it is infinite
}

// metrics reads each member as a number.
func (o object) metrics() (bayesopt.Metrics, error) {
	metrics := bayesopt.Metrics{}
	for name, written := range o {
		value, ok := parseMetric(written)
		if !ok {
			return nil, service.Usagef("the metric %q must be %s", text.Clip(name, longestName), aNumber)
		}
		metrics[name] = value
	}
	return metrics, nil
}
