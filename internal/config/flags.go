package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"
)

// switchFlag marks a flag that needs no value.
const switchFlag = "BOOL"

// placeKeys say which study is meant, and listKeys are flags that may be repeated.
var (
	placeKeys = keys[:2]
	listKeys  = []string{"rules", "minimize", "maximize", "constraints", "slots", "slurm"}
)

func flagName(key string) string { return strings.ReplaceAll(key, "_", "-") }
func variable(key string) string { return "TUNE_" + strings.ToUpper(key) }

// AddPlaceFlags adds the flags that every command takes.
func AddPlaceFlags(flags *pflag.FlagSet) {
	flags.StringP("config", "c", DefaultFile, "the configuration `FILE`")
	addFlags(flags, placeKeys)
}

// AddCampaignFlags adds a flag for each other plain key.
func AddCampaignFlags(flags *pflag.FlagSet) {
	flags.StringArrayP("param", "p", nil, "a parameter, as `NAME=VALUES`: lr=1e-5..0.1:log, layers=1..8 or optimizer=adam,sgd")
	addFlags(flags, keys[len(placeKeys):])
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(flagName(name)) })
}

// A word is a flag's values as they were typed.
type word struct {
	kind   string
	values []string
}

func (w *word) String() string     { return strings.Join(w.values, " ") }
func (w *word) Type() string       { return w.kind }
func (w *word) Set(v string) error { w.values = append(w.values, v); return nil }

func addFlags(flags *pflag.FlagSet, keys []key[Campaign]) {
	for _, k := range keys {
		if k.flag != "" {
			if f := flags.VarPF(&word{kind: k.flag}, flagName(k.name), "", k.help); k.flag == switchFlag {
				f.NoOptDefVal = "true"
			}
		}
	}
}

// layer lets flags beat variables, and those the file. viper sees the file's values only as opaque
// fields, since it would change the case, the dots and the order of their keys.
func (c *Campaign) layer(entries []entry, flags *pflag.FlagSet, command []string) error {
	v, fromFile := viper.New(), map[string]any{}
	for _, e := range entries {
		if !e.isNull() {
			fromFile[e.name] = e.field
		}
	}
	err := v.MergeConfigMap(fromFile)
	for _, k := range keys {
		if k.flag != "" {
			err = errors.Join(err, v.BindEnv(k.name, variable(k.name)))
		}
		if f := flags.Lookup(flagName(k.name)); f != nil && f.Changed {
			values := f.Value.(*word).values
			given := field{node: scalar(values[len(values)-1]), source: "--" + f.Name}
			if slices.Contains(listKeys, k.name) {
				given.node = sequence(values, k.name != "rules" && k.name != "slurm")
			}
			v.Set(k.name, given)
		}
	}
	if params, _ := flags.GetStringArray("param"); len(params) > 0 {
		node, shorthandErr := shorthand(params)
		v.Set("parameters", field{node: node, source: "-p"})
		err = errors.Join(err, shorthandErr)
	}
	if len(command) > 0 {
		v.Set("command", field{node: sequence(command, false), source: "the command"})
	}
	for _, k := range keys {
		switch value := v.Get(k.name).(type) {
		case field:
			c.given[k.name] = value
		case string:
			c.given[k.name] = field{node: scalar(value), source: variable(k.name)}
		}
	}
	// Objectives from a stronger source replace those of a weaker one, whatever their direction.
	strength := func(name string) int {
		return slices.Index([]string{variable(name), "--" + name}, c.given[name].source)
	}
	if low, high := strength("minimize"), strength("maximize"); low < high {
		delete(c.given, "minimize")
	} else if low > high {
		delete(c.given, "maximize")
	}
	return err
}

func sequence(values []string, atCommas bool) *yaml.Node {
	if atCommas {
		values = strings.Split(strings.Join(values, ","), ",")
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, value := range values {
		list.Content = append(list.Content, scalar(value))
	}
	return list
}
