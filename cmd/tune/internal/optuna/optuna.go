// Package optuna reads a study from the SQLite file of Optuna 2.4 or later, and never writes to it.
//
// [Locate] recognizes such a file, and [Source.Read] reads one of its studies. [Study.Definition] gives the space
// and the goals that it had, and [Study.Trials] its finished trials in the terms of that definition or of another.
//
// A [Sampler] follows a study while Optuna runs it, and chooses its values.
package optuna

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/sheet"
)

// A Study is one of a file's studies, as it was at one moment.
type Study struct {
	Name string

	// params are in the order of their first use. Each covers all the values that the trials were drawn from.
	params     []bayesopt.Spec
	objectives []objective
	trials     []*trial // in the order of their numbers
	// constraints gives each of Optuna's keys an index.
	constraints map[string]int
}

// An objective is one of the values that each trial returned.
type objective struct {
	name     string // empty unless the study's metrics were named
	maximize bool
}

var errNoDirection = errors.New("the study has no direction")

func parseDirection(name string) (objective, error) {
	if name != "MINIMIZE" && name != "MAXIMIZE" {
		return objective{}, fmt.Errorf("the study's direction %q is neither MINIMIZE nor MAXIMIZE", name)
	}
	return objective{maximize: name == "MAXIMIZE"}, nil
}

type trial struct {
	number            int // from 0
	state             bayesopt.State
	started, finished time.Time

	point       bayesopt.Point
	values      map[int]float64 // by the index of the objective
	curve       bayesopt.Curve  // of the first objective
	constraints map[int]float64 // by their indexes; each holds at or under zero
	attributes  bayesopt.Metrics
}

func newTrial(number int, state bayesopt.State) trial {
	return trial{
		number:      number,
		state:       state,
		point:       bayesopt.Point{},
		values:      map[int]float64{},
		constraints: map[int]float64{},
		attributes:  bayesopt.Metrics{},
	}
}

// indexIn numbers keys in the order of their first use.
func indexIn(indexes map[string]int, key string) int {
	if _, known := indexes[key]; !known {
		indexes[key] = len(indexes)
	}
	return indexes[key]
}

func parseState(name string) (bayesopt.State, error) {
	state, known := sheet.OptunaStates[name]
	if !known {
		return "", fmt.Errorf("its state %q is not COMPLETE, FAIL, PRUNED, RUNNING or WAITING", name)
	}
	return state, nil
}

// Names that cannot stay as they are get the prefixes that they have in Optuna's own table of trials.
const (
	paramPrefix     = "params_"
	attributePrefix = "user_attrs_"
)

// soleValue names the objective of a study that has one, and has not named it.
const soleValue = "value"

func valueName(index int) string      { return "values_" + strconv.Itoa(index) }
func constraintName(index int) string { return "constraint_" + strconv.Itoa(index) }

// isReserved reports whether tune's own tables have a column of the name.
func isReserved(name string) bool { return name == sheet.TrialColumn || name == sheet.StateColumn }
