package config

import "github.com/tune/tune/bayesopt"

func readWorkloads(c *Campaign, f field) error {
	names, err := f.texts()
	if err != nil || len(names) == 0 {
		return err
	}
	if !f.isList() && len(trimmedItems(names[0])) > 1 {
		return f.errorf("write several workloads as a list: [%s]", names[0])
	}
	c.Options.Workloads = names
	c.Workloads = names
	if c.Options.EarlyStopping != nil {
		return f.errorf("%w", bayesopt.ErrStoppingWorkloads)
	}
	if err := c.Definition().CheckWorkloads(); err != nil {
		return f.errorf("%w", err)
	}
	return nil
}
