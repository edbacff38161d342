package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

const (
	// DefaultFile is read if it exists, and no other is named.
	DefaultFile    = "config.yaml"
	defaultStorage = "tune.db"
)

// Flags are a command line's configuration: its flags, the environment's variables, and the file.
type Flags struct {
	// Set has the flags of AddPlaceFlags, and may have those of AddCampaignFlags.
	Set *pflag.FlagSet
	// Command holds the words after --, if there are any.
	Command []string
}

// Locate reads only where the study is kept, so that results can be read beside a file that is being edited.
func (f Flags) Locate() (*Campaign, error) { return f.load(placeKeys) }

// Load reads the whole campaign. Params is empty if the configuration defines no study.
func (f Flags) Load() (*Campaign, error) {
	c, err := f.load(keys)
	if err != nil || c.Params == nil {
		return c, err
	}
	if err := c.complete(); err != nil {
		return nil, f.withOtherFileHint(c, err)
	}
	return c, nil
}

func (f Flags) load(wanted []key[Campaign]) (*Campaign, error) {
	file := f.Set.Lookup(fileFlag).Value.(*configFile)
	c := newCampaign(defaultStorage)
	if err := f.read(c, file, wanted); err != nil {
		return nil, f.withOtherFileHint(c, err)
	}
	if err := c.place(); err != nil {
		return nil, err
	}
	return c, nil
}

func (f Flags) read(c *Campaign, file *configFile, wanted []key[Campaign]) error {
	entries, err := file.read()
	c.home = file.folder() // which is known once it has been read
	hasNoFile := errors.Is(err, fs.ErrNotExist) && !f.Set.Changed(fileFlag)
	if !hasNoFile {
		c.File = file.path
		if err != nil {
			return err
		}
	}
	c.given, err = f.layerOver(givenIn(entries))
	if err != nil {
		return err
	}
	return readGiven(wanted, c, c.given)
}

// withOtherFileHint says how to do without a faulty file that nobody named, and that is not known to define the study.
func (f Flags) withOtherFileHint(c *Campaign, err error) error {
	fault, ok := errors.AsType[*Error](err)
	mayBeInFile := ok && (fault.Place == "" || strings.HasPrefix(fault.Place, DefaultFile))
	isUnnamed := c.File != "" && !f.Set.Changed(fileFlag)
	definesStudy := c.given["parameters"].source == c.File
	if !mayBeInFile || !isUnnamed || definesStudy {
		return err
	}
	const hint = "if %s belongs to another program, name tune's own file with -c, or do without one with -c %s"
	return fmt.Errorf("%w\nhint: "+hint, err, DefaultFile, os.DevNull)
}
