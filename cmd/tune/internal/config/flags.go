package config

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tune/tune/cmd/tune/internal/shell"
)

// The flags that are no key's.
const (
	fileFlag  = "config"
	paramFlag = "param"
)

func flagName(key string) string { return strings.ReplaceAll(key, "_", "-") }
func variable(key string) string { return "TUNE_" + strings.ToUpper(key) }

// AddPlaceFlags adds the flags that every command takes.
func AddPlaceFlags(flags *pflag.FlagSet) {
	flags.VarP(&configFile{path: DefaultFile}, fileFlag, "c", "the configuration `FILE`")
	addFlags(flags, placeKeys)
}

// AddCampaignFlags adds a flag for each other plain key. It may be spelled with underscores, as the key is.
func AddCampaignFlags(flags *pflag.FlagSet) {
	flags.StringArrayP(paramFlag, "p", nil,
		"a parameter, as `NAME=VALUES`: lr=1e-5..0.1:log, layers=1..8 or optimizer=adam,sgd")
	addFlags(flags, campaignKeys)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(flagName(name))
	})
}

func addFlags(flags *pflag.FlagSet, keys []key[Campaign]) {
	for _, k := range keys {
		if k.value.flag == noFlag {
			continue
		}
		flag := flags.VarPF(&flagValue{word: k.value.flag}, flagName(k.name), "", k.help)
		if k.value.flag == switchFlag {
			flag.NoOptDefVal = "true"
		}
	}
}

// A flagValue keeps what was typed each time that a flag was given, for the key's reader.
type flagValue struct {
	word  string // for the value, in the help
	typed []string
}

func (v *flagValue) String() string { return strings.Join(v.typed, " ") }
func (v *flagValue) Type() string   { return v.word }

func (v *flagValue) Set(typed string) error {
	v.typed = append(v.typed, typed)
	return nil
}

// fromText makes a key's value of what was typed for its flag, or in its variable.
func fromText(key, source string, typed []string) (field, error) {
	last := field{node: scalar(typed[len(typed)-1]), source: source}
	split, isList := listKeys[key]
	isOnOrOff := slices.Contains(featureKeys, key) && len(typed) == 1 && last.isBoolean()
	if !isList || isOnOrOff {
		return last, nil
	}
	var items []string
	for _, value := range typed {
		more, err := split(value)
		if err != nil {
			return last, last.errorf("%w", err)
		}
		items = append(items, more...)
	}
	return field{node: sequence(items), source: source}, nil
}

func whole(value string) ([]string, error) { return []string{value}, nil }

func wholeOrNone(value string) ([]string, error) {
	if value == "" {
		return nil, nil
	}
	return whole(value)
}

func atCommas(value string) ([]string, error) {
	items := trimmedItems(value)
	if slices.Contains(items, "") {
		return nil, errors.New("a value is missing: write a list as a,b")
	}
	return items, nil
}

// listItem matches up to a comma. One in parentheses is part of the item, as in "lat (ms,95%)".
var listItem = regexp.MustCompile(`((?:\([^()]*\)|[^,])*),`)

// trimmedItems cuts a list at its commas.
func trimmedItems(list string) []string {
	var items []string
	for _, item := range listItem.FindAllStringSubmatch(list+",", -1) {
		items = append(items, strings.TrimSpace(item[1]))
	}
	return items
}

// atSpaces cuts a line as a shell would. A lone word needs no quotes, as in --constraint=a100|h100.
func atSpaces(value string) ([]string, error) {
	if !strings.ContainsAny(value, " \t\n'\"") {
		return strings.Fields(value), nil
	}
	return shell.Split(value)
}
