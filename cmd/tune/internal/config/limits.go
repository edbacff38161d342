package config

import (
	"encoding/json"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// limitNames are the keys that may differ between two campaigns on a study that stays open.
var limitNames = []string{"trials", "time", "target", "parallel", "max_failures"}

// OptionsWith returns the campaign's options, with other values for some of the keys that limit a campaign.
func (c *Campaign) OptionsWith(limits map[string]json.RawMessage) (bayesopt.Options, error) {
	if len(limits) == 0 {
		return c.Options, nil
	}
	document, err := json.Marshal(limits)
	if err != nil {
		return bayesopt.Options{}, err
	}
	entries, err := Document(document).entries()
	if err != nil {
		return bayesopt.Options{}, err
	}
	for _, e := range entries {
		if !slices.Contains(limitNames, e.name) {
			return bayesopt.Options{}, e.errorf("it cannot change while the study is open")
		}
	}
	changed := *c
	err = readGiven(keys, &changed, givenIn(entries))
	return changed.Options, err
}
