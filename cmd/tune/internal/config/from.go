package config

// A Reference names a source, as the key from has it. It may hold a password.
type Reference struct {
	Text string

	written field
	start   string // where a relative path starts
}

// Path resolves a path that is a part of the reference.
func (r Reference) Path(path string) string { return resolvePath(path, r.start) }

// Blame gives an error the place where the reference was written.
func (r Reference) Blame(err error) error { return r.written.errorf("%w", err) }

func readFrom(c *Campaign, f field) error {
	if c.Params == nil {
		return f.errorf(needsParams)
	}
	c.From = []Reference{}
	for _, item := range f.items() {
		written, err := item.text()
		if err != nil {
			return err
		}
		if written == "" {
			return item.errorf("a source needs a name: to learn from none, write from: []")
		}
		c.From = append(c.From, Reference{Text: written, written: item})
	}
	return nil
}
