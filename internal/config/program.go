package config

import (
	"regexp"
	"strings"

	"github.com/tune/tune/internal/runner"
)

func readCommand(f field) (words []string, err error) {
	if words, err = f.texts(); err == nil && !f.isList() {
		if words, err = runner.Split(words[0]); err != nil {
			return nil, f.errorf("%w", err)
		}
	}
	if err == nil && (len(words) == 0 || words[0] == "") {
		err = f.errorf("it is empty")
	}
	return words, err
}

// ownOptions match the options of srun that tune needs for itself.
var ownOptions = regexp.MustCompile(`^(-[oinN]|--(output|input|pty|ntasks|ntasks-per-node|nodes|multi-prog)(=|$))`)

func readSlurm(f field) (options []string, err error) {
	if on, err := f.boolean(); on {
		return []string{}, nil
	} else if err == nil {
		return nil, nil
	}
	if options, err = f.texts(); !f.isList() {
		options, err = readCommand(f)
	}
	for i, option := range options {
		value := strings.TrimSpace(ownOptions.ReplaceAllString(option, ""))
		if value == "" && i+1 < len(options) {
			value = options[i+1]
		}
		if ownOptions.MatchString(option) && (value != "1" || strings.ContainsAny(option[:2], "oi")) {
			return nil, f.errorf("leave out %s: each trial is one task, whose input and output tune needs (see tune logs)", option)
		}
	}
	return options, err
}

func readPairs(f field) (map[string]string, error) {
	entries, err := f.entries(nil)
	pairs := map[string]string{}
	for _, e := range entries {
		if pairs[e.name], err = e.text(); err != nil {
			break
		}
	}
	return pairs, err
}

func readEnv(f field) (map[string]string, error) {
	env, err := readPairs(f)
	for name := range env {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return nil, f.errorf("%q cannot name a variable", name)
		}
	}
	return env, err
}
