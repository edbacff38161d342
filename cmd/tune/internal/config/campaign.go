// Package config turns config.yaml, flags and environment variables into a validated campaign.
//
// [Flags] and [Document] are the two ways in. Each gathers the keys' values as they were written, and the one
// table of keys, in keys.go, reads them.
package config

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/storage"
)

// A Campaign is what a configuration asks for.
type Campaign struct {
	// File is the configuration file that was read, if any.
	File string
	// Storage is a URL, or the path of a file. It is empty for a study in memory.
	Storage string
	Params  []bayesopt.Spec
	// Options lacks what StudyOptions adds.
	Options bayesopt.Options
	Recipe
	// From names the sources. It is nil unless the key is given.
	From []Reference

	// given holds the values as they were written: by key, and each parameter's as "parameters.NAME".
	given map[string]field
	// home is the folder in which the configuration's paths start.
	home string
}

const (
	defaultName        = "default"
	defaultMaxFailures = 10
)

func newCampaign(defaultStorage string) *Campaign {
	return &Campaign{
		Storage: defaultStorage,
		Options: bayesopt.Options{Name: defaultName, MaxFailures: defaultMaxFailures},
		given:   map[string]field{},
		home:    ".",
	}
}

func (c *Campaign) has(key string) bool {
	_, given := c.given[key]
	return given
}

// LineOf is the line on which the file gives a key, or 0.
func (c *Campaign) LineOf(key string) int { return c.given[key].line }

// Named reports whether the study's name was given, or the default one is defined here.
func (c *Campaign) Named() bool { return c.has("name") || c.has("parameters") }

// Source names the configuration in a message.
func (c *Campaign) Source() string { return cmp.Or(c.File, "The configuration") }

// Definition holds what has been read so far of the space and the goals.
func (c *Campaign) Definition() bayesopt.Definition {
	return bayesopt.Definition{
		Params:      c.Params,
		Rules:       c.Options.Rules,
		Objectives:  c.Options.Objectives,
		Constraints: c.Options.Constraints,
		Formulas:    c.Options.Formulas,
		Cost:        c.Options.Cost,
		Workloads:   c.Options.Workloads,
	}
}

// place settles where the study and its trials' folders are.
func (c *Campaign) place() error {
	if c.Options.Name == "" || (c.has("storage") && c.Storage == "") {
		return &Error{Err: errors.New("the name and the storage must not be empty")}
	}
	dir, err := filepath.Abs(c.home)
	if err != nil {
		return err
	}
	c.Dir = dir
	c.Storage = c.resolvedStorage()
	for i := range c.From {
		c.From[i].start = c.startOf("from")
	}
	c.Folder = c.FolderOf(c.Options.Name)
	return nil
}

// resolvedStorage starts the storage's path, if it is one, from where it was written.
func (c *Campaign) resolvedStorage() string {
	if c.Storage == "" || storage.IsURL(c.Storage) {
		return c.Storage
	}
	path := resolvePath(c.Storage, c.startOf("storage"))
	if storage.IsURL(path) { // it has lost the ./ that made it a path
		path = "./" + path
	}
	return path
}

// startOf is where a key's relative paths start: in the file's folder, or for a flag or a variable, right here.
func (c *Campaign) startOf(key string) string {
	if !c.has(key) || c.given[key].source == c.File { // the default counts as the file's
		return c.home
	}
	return ""
}

func resolvePath(path, start string) string {
	home, err := os.UserHomeDir()
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome && err == nil {
		return filepath.Join(home, rest)
	}
	if start == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(start, path)
}

// complete checks what concerns several keys, and fills in what follows from them.
func (c *Campaign) complete() error {
	o := &c.Options
	if len(o.Objectives) == 0 {
		err := errors.New("there is no objective: give minimize or maximize, with the name of a metric, or match")
		return &Error{Place: c.File, Err: err}
	}
	if o.Target != nil && len(o.Objectives) > 1 {
		return c.given["target"].errorf("it needs a single objective: bound the others under constraints")
	}
	o.Parallel = cmp.Or(o.Parallel, len(c.Slots), 1)
	if len(c.Slots) > 0 && o.Parallel > len(c.Slots) {
		return c.given["slots"].errorf("there are %d for %d workers: give one for each", len(c.Slots), o.Parallel)
	}
	for _, name := range c.Definition().Wanted() {
		if !slices.Contains(launch.Measured, name) {
			c.Metrics = withMetrics(c.Metrics, metric.Spec{Name: name})
		}
	}
	if c.Command == nil {
		return nil
	}
	if err := c.ReadTemplates(); err != nil {
		return c.placed(err)
	}
	return c.placed(c.Check(c.Params))
}

// placed gives a fault of the program the place of the key that is to blame.
func (c *Campaign) placed(err error) error {
	fault, ok := errors.AsType[*program.KeyError](err)
	if !ok {
		return err
	}
	key := strings.Join(fault.Key, ".")
	blamed, known := c.given[key]
	if !known { // only the line of the top key is
		blamed = c.given[fault.Key[0]]
		blamed.key = key
	}
	return blamed.errorf("%w", fault.Err)
}

// withMetrics adds to some metrics those of others that they lack.
func withMetrics(own []metric.Spec, others ...metric.Spec) []metric.Spec {
	for _, other := range others {
		if !slices.ContainsFunc(own, func(m metric.Spec) bool { return m.Name == other.Name }) {
			own = append(own, other)
		}
	}
	return own
}
