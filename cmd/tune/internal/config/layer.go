package config

import (
	"errors"
	"slices"

	"github.com/spf13/viper"
)

// listKeys are those whose flags may be repeated, each with the way that a flag's or a variable's text
// is cut into items.
var listKeys = map[string]func(string) ([]string, error){
	"minimize":       atCommas,
	"maximize":       atCommas,
	"match":          atCommas,
	"constraints":    atCommas,
	"ignore_changes": atCommas,
	"slots":          atCommas,
	"workloads":      atCommas,
	"rules":          whole,
	"start":          whole,
	"from":           wholeOrNone,
	"slurm":          atSpaces,
}

var (
	// mappingKeys hold entries that the user names.
	mappingKeys = []string{"parameters", "metrics", "env", "templates"}
	// featureKeys turn something on, and hold its options.
	featureKeys = []string{"slurm", "early_stopping"}
)

// givenIn returns the values that a file or a document gives. It settles what a key means that is null,
// or has nothing after its colon.
func givenIn(entries []entry) map[string]field {
	given := map[string]field{}
	for _, e := range entries {
		_, isList := listKeys[e.name]
		isCollection := isList || slices.Contains(mappingKeys, e.name)
		switch {
		case !e.isNull():
		case slices.Contains(featureKeys, e.name):
			if e.isMissing() { // it is on, with no options; a written null could mean either, and is refused
				e.node = scalar("true")
			}
		case isCollection: // it is empty
			continue
		case !e.isMissing(): // null asks for the default, but a missing value is a slip, which its reader refuses
			continue
		}
		given[e.name] = e.field
	}
	return given
}

// layerOver lets flags beat variables, and those the file's values.
func (f Flags) layerOver(fromFile map[string]field) (map[string]field, error) {
	layers, err := f.layers(fromFile)
	errs := []error{err}
	given := map[string]field{}
	for _, k := range keys {
		var err error
		switch strongest := layers.Get(k.name).(type) {
		case field:
			given[k.name] = strongest
		case *flagValue:
			given[k.name], err = fromText(k.name, "--"+flagName(k.name), strongest.typed)
		case string:
			given[k.name], err = fromText(k.name, variable(k.name), []string{strongest})
		}
		errs = append(errs, err)
	}
	dropWeakerObjectives(given)
	return given, errors.Join(errs...)
}

// layers hands each source to viper. That sees the file's values only as opaque fields, since it would change
// the case, the dots and the order of their keys.
func (f Flags) layers(fromFile map[string]field) (*viper.Viper, error) {
	opaque := map[string]any{}
	for name, value := range fromFile {
		opaque[name] = value
	}
	layers := viper.New()
	errs := []error{layers.MergeConfigMap(opaque)}

	for _, k := range keys {
		if k.value.flag != noFlag {
			errs = append(errs, layers.BindEnv(k.name, variable(k.name)))
		}
		if flag := f.Set.Lookup(flagName(k.name)); flag != nil && flag.Changed {
			layers.Set(k.name, flag.Value)
		}
	}
	params, _ := f.Set.GetStringArray(paramFlag) // none for a command without the flag
	if len(params) > 0 {
		node, err := shorthand(params)
		layers.Set("parameters", field{node: node, source: "-p"})
		errs = append(errs, err)
	}
	if len(f.Command) > 0 {
		layers.Set("command", field{node: sequence(f.Command), source: "the command"})
	}
	return layers, errors.Join(errs...)
}

// dropWeakerObjectives has those from a stronger source replace the others, whatever their direction.
func dropWeakerObjectives(given map[string]field) {
	strength := func(key string) int {
		weakestFirst := []string{variable(key), "--" + key}
		return slices.Index(weakestFirst, given[key].source) // the file's is -1
	}
	strongest := max(strength("minimize"), strength("maximize"), strength("match"))
	for _, key := range []string{"minimize", "maximize", "match"} {
		if strength(key) < strongest {
			delete(given, key)
		}
	}
}
