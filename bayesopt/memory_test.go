package bayesopt_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	b "github.com/tune/tune/bayesopt"
)

func TestAMemoryStoreIsWaitedForOnlyUntilTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &b.MemoryStore{}
		must(store.Update(t.Context(), "busy", 0, func(b.Changes) (b.Edit, error) {
			for name, call := range map[string]func(context.Context) (any, error){
				"Studies": func(ctx context.Context) (any, error) { return store.Studies(ctx) },
				"Read":    func(ctx context.Context) (any, error) { return store.Read(ctx, "busy", 0) },
				"Update":  func(ctx context.Context) (any, error) { return store.Update(ctx, "busy", 0, nil) },
			} {
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				if _, err := call(ctx); !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("%s returns %v", name, err)
				}
				cancel()
			}
			return b.Edit{}, nil
		}))
	})
}
