package bayesopt

import (
	"context"
	"time"
)

// unshared is the store of a study that has none. It keeps nothing: the study's ledger is the only copy.
type unshared struct{}

func (unshared) Studies(context.Context) ([]string, error) { return nil, nil }

func (unshared) Read(ctx context.Context, _ string, since int64) (Changes, error) {
	return Changes{Revision: since, Now: time.Now().UTC()}, ctx.Err()
}

func (u unshared) Update(
	ctx context.Context, study string, since int64, decide func(Changes) (Edit, error),
) (int64, error) {
	changes, err := u.Read(ctx, study, since)
	if err != nil {
		return since, err
	}
	_, err = decide(changes)
	return since + 1, err
}
