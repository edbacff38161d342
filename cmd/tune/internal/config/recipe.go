package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// A Recipe is what a study stores for the command, beyond its definition.
type Recipe struct {
	program.Program
	Acquisition string  `json:"acquisition,omitempty"`
	Kappa       float64 `json:"kappa,omitzero"`
	Kernel      string  `json:"kernel,omitempty"`
	// DescriptorDigests tell, by parameter, whether a large sheet still has the descriptors that are stored.
	DescriptorDigests map[string]string `json:"descriptor_digests,omitempty"`
}

// recipeKey is where a study's metadata has its recipe.
const recipeKey = "program"

// RecipeOf reads a stored definition's recipe. A study that was made in Go has an empty one.
func RecipeOf(d bayesopt.Definition) (Recipe, error) {
	body, inMetadata := d.Metadata[recipeKey]
	if !inMetadata {
		body = d.Program // where format 1 had it
	}
	var recipe Recipe
	if body == nil {
		return recipe, nil
	}
	if err := json.Unmarshal(body, &recipe); err != nil {
		return Recipe{}, fmt.Errorf("the stored command is damaged: %w", err)
	}
	return recipe, nil
}

// WithFolder returns a stored definition whose recipe, if it has one, names another folder for the trials.
// What format 1 stored stays as it is, since confirmations go by it.
func WithFolder(d bayesopt.Definition, folder string) (bayesopt.Definition, error) {
	recipe, err := RecipeOf(d)
	if err != nil || recipe.Folder == "" {
		return d, err
	}
	recipe.Folder = folder
	metadata := map[string]json.RawMessage{}
	maps.Copy(metadata, d.Metadata)
	metadata[recipeKey], err = json.Marshal(recipe)
	d.Metadata = metadata
	return d, err
}

var kernelsByName = map[string]func(...float64) kernels.Kernel{
	"rbf":      kernels.RBF,
	"matern12": kernels.Matern12,
	"matern32": kernels.Matern32,
	"matern52": kernels.Matern52,
}

// Apply sets the search's options as the recipe has them. Expected improvement is the library's default.
func (r Recipe) Apply(o *bayesopt.Options) {
	switch r.Acquisition {
	case "pi":
		o.Acquisition = acquisition.PI{}
	case "ucb":
		o.Acquisition = acquisition.UCB{Kappa: r.Kappa}
	}
	if newKernel, named := kernelsByName[r.Kernel]; named {
		o.Kernel = newKernel()
	}
}

// StoredRecipe is the campaign's recipe as a study keeps it, in place of an earlier one. A campaign without
// a command keeps the earlier program, so that a later one is compared with that.
func (c *Campaign) StoredRecipe(earlier Recipe, salt string) Recipe {
	recipe := c.Recipe
	if c.Command == nil && earlier.Command != nil {
		recipe.Program = earlier.Program
		recipe.Workloads = c.Workloads
		recipe.Metrics = withMetrics(earlier.Metrics, c.Metrics...)
	} else {
		recipe.Program = c.Stored(c.Params, salt)
	}
	return recipe
}

// Space returns the campaign's parameters, as bayesopt.Open takes them.
func (c *Campaign) Space() bayesopt.Space { return SpaceOf(c.Params) }

// SpaceOf is Campaign.Space for any parameters.
func SpaceOf(params []bayesopt.Spec) bayesopt.Space {
	return xslices.Map(params, func(spec bayesopt.Spec) bayesopt.Param { return spec })
}

// StudyOptions returns the options that open the campaign's study and store a recipe with it, but for
// the Store and the Setup.
func (c *Campaign) StudyOptions(stored Recipe) bayesopt.Options {
	options := c.Options
	c.Apply(&options)
	if c.Folder != "" {
		options.Spool = filepath.Join(c.Folder, SpoolName)
	}
	if options.Rules == nil { // nil would leave it open whether stored rules are to go
		options.Rules = []bayesopt.Rule{}
	}
	body, _ := json.Marshal(stored) // it has only text and finite numbers
	options.Metadata = map[string]json.RawMessage{recipeKey: body}
	return options
}
