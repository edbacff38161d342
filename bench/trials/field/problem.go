// Package field plays and scores the field benchmark: problems that are looked up in tables of real measurements.
// Its data is kept apart from this module, in a folder with problems.json, tables/ and the peers' runs in curves/.
package field

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// Suites are those that can be played: the optimizer is given only the space, and spends only trials.
var Suites = []string{"cold", "practice"}

// A Problem is an entry of problems.json.
type Problem struct {
	Name   string          `json:"name"`
	Suite  string          `json:"suite"`
	Table  string          `json:"table"`
	Params []bayesopt.Spec `json:"params"`
	// Weights, one for each parameter, give the distance by which a setting gets the nearest row.
	// Without them the table is exact, and a setting that has no row is a failed trial.
	Weights []float64 `json:"weights"`

	Budget    int     `json:"budget"`
	Tolerance float64 `json:"tolerance"` // a run ends at a regret this small
	Start     float64 `json:"start"`     // a run stands at this regret until it does better
	Cap       float64 `json:"cap"`       // a speed-up is held within this factor
}

// ReadProblems returns the problems of the Suites.
func ReadProblems(folder string) ([]Problem, error) {
	path := filepath.Join(folder, "problems.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	problems, err := parseProblems(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return problems, nil
}

// parseProblems looks at an entry's suite first, as those of other suites do not fit a Problem.
func parseProblems(text []byte) ([]Problem, error) {
	var entries []json.RawMessage
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, err
	}
	var problems []Problem
	for _, entry := range entries {
		var header struct{ Suite string }
		if err := json.Unmarshal(entry, &header); err != nil {
			return nil, err
		}
		if !slices.Contains(Suites, header.Suite) {
			continue
		}
		var p Problem
		if err := json.Unmarshal(entry, &p); err != nil {
			return nil, err
		}
		problems = append(problems, p)
	}
	return problems, nil
}

// Exact reports whether a setting gets its very row, and not the nearest.
func (p Problem) Exact() bool {
	return p.Weights == nil
}

// Family is the first word of the table's name, which tables of one origin share.
func (p Problem) Family() string {
	family, _, _ := strings.Cut(p.Table, "-")
	return family
}

// IsCalled reports whether a name is that of the problem, or of its suite, its table or its family.
func (p Problem) IsCalled(name string) bool {
	return name == p.Name || name == p.Suite || name == p.Table || name == p.Family()
}

// Space is what an optimizer is given. Each seed shuffles the unordered labels, so that their places tell nothing.
func (p Problem) Space(seed int) bayesopt.Space {
	rng := newPythonRandom(fmt.Sprintf("%s %d", p.Table, seed))
	var space bayesopt.Space
	for _, param := range p.Params {
		if isUnordered(param) {
			param.Values = shuffled(param.Values, rng)
		}
		space = append(space, param)
	}
	return space
}

func isUnordered(param bayesopt.Spec) bool {
	return param.Kind == bayesopt.ChoiceKind && !param.Ordered
}
