package bayesopt

import (
	"bytes"
	"context"
	"encoding/json"
)

// UpdateMetadata replaces the stored metadata under a key by what change makes of it, which must be JSON.
// The study is locked meanwhile, so change must be quick; and it may be called more than once.
// If the study's set-up is no longer the stored one, the error is ErrRedefined.
func (s *Study) UpdateMetadata(
	ctx context.Context, key string, change func(stored json.RawMessage) (json.RawMessage, error),
) error {
	return s.replica.update(ctx, func(l *ledger) (Edit, error) {
		if err := checkCompatible(l); err != nil {
			return Edit{}, err
		}
		old := l.stored.Metadata[key]
		value, err := change(old)
		if err != nil || bytes.Equal(value, old) {
			return Edit{}, err
		}
		d := *l.stored
		d.Metadata = merged(d.Metadata, map[string]json.RawMessage{key: value})
		if err := d.ValidateMetadata(); err != nil {
			return Edit{}, err
		}
		return Edit{Definitions: []Definition{d}}, nil
	})
}
