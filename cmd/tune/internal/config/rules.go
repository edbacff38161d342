package config

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space/rule"
	"github.com/tune/tune/cmd/tune/internal/text"
)

func readRules(c *Campaign, f field) error {
	for _, item := range f.items() {
		source, err := item.text()
		if err != nil {
			return err
		}
		parsed, err := bayesopt.ParseRule(source, c.Params)
		if err != nil {
			return item.errorf("%w", withSuggestion(err))
		}
		c.Options.Rules = append(c.Options.Rules, parsed)
	}
	encoding := c.Definition().Encoding()
	if err := cmp.Or(encoding.Contradiction(), encoding.CheckDefaults()); err != nil {
		return f.errorf("%w", err)
	}
	return nil
}

// withSuggestion adds to an error about an unknown word what may have been meant.
func withSuggestion(err error) error {
	if unknown, ok := errors.AsType[*rule.UnknownWordError](err); ok {
		return fmt.Errorf("%w: %s", err, text.Suggest(unknown.Word, unknown.Known))
	}
	return err
}
