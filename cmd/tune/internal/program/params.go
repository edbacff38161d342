package program

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// This file writes a setting as JSON.

func writeParams(dir string, params []bayesopt.Spec, point bayesopt.Point) error {
	content := append(PointJSON(params, point), '\n')
	return os.WriteFile(filepath.Join(dir, paramsName), content, fileMode)
}

// PointJSON writes a setting with its parameters in order, and each number as the program gets it.
// Values of former parameters come last.
func PointJSON(params []bayesopt.Spec, point bayesopt.Point) json.RawMessage {
	var members []string
	former := maps.Clone(point)
	for _, spec := range params {
		if value, active := point[spec.Name]; active {
			members = append(members, jsonMember(spec, value))
		}
		delete(former, spec.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(former)) {
		members = append(members, jsonMember(bayesopt.Spec{Name: name}, former[name]))
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

func jsonMember(spec bayesopt.Spec, value any) string {
	name, _ := json.Marshal(spec.Name) // a text always encodes
	return string(name) + ":" + string(spec.JSON(value))
}
