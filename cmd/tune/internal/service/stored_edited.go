package service

import (
	"context"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
)

// This file applies to a stored study what an edited configuration may change without a run.

// editedCampaign returns the configuration's campaign if it is valid and defines the study, and else nil.
func (s Service) editedCampaign(name string) *config.Campaign {
	campaign, err := s.Config.Load()
	if err != nil || campaign.Params == nil || campaign.Options.Name != name {
		return nil
	}
	return campaign
}

// A tightenedStore opens a study with the stricter goals of an edited configuration, which are never stored.
type tightenedStore struct {
	bayesopt.Store
	service Service
	edited  *config.Campaign
}

func (t tightenedStore) Read(ctx context.Context, study string, since int64) (bayesopt.Changes, error) {
	changes, err := t.Store.Read(ctx, study, since)
	isOpening := since == 0 && len(changes.Definitions) > 0
	if err != nil || !isOpening {
		return changes, err
	}
	last := len(changes.Definitions) - 1
	if !t.edited.Differs(changes.Definitions[last]) {
		return changes, nil
	}
	t.service.notifyf("This is the study as it is stored. %s differs from it, "+
		"and is applied by tune run, ask or import.", t.edited.Source())
	tightened, applied := t.edited.Tighten(changes.Definitions[last])
	if len(applied) > 0 {
		t.service.notifyf("From the file, this is applied already: %s.", strings.Join(applied, ", "))
	}
	changes.Definitions = append(slices.Clone(changes.Definitions[:last]), tightened) // the store's are not ours
	return changes, nil
}
