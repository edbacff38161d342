package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tune/tune/cmd/tune/internal/page"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/storage"
)

// A ReportRequest tells what a report holds besides the configuration's study. A report gets passed on, so the zero
// value adds nothing.
type ReportRequest struct {
	// With names further studies, and All asks for every one in the storage.
	With []string
	All  bool
	// Logs adds the end of each trial's output.
	Logs bool
}

// OpenToReport is OpenToRead. Where no study is named and the storage has several, it opens the first, and tells
// that all are meant.
func (s Service) OpenToReport(ctx context.Context) (study *Study, allAreMeant bool, err error) {
	campaign, err := s.Config.Locate()
	if err != nil {
		return nil, false, err
	}
	study, err = s.openIn(ctx, campaign.Storage, storage.OpenReadOnly, func(db store) (*Study, error) {
		name, err := chooseStudy(ctx, db, campaign)
		if unknown, ok := errors.AsType[*UnknownStudyError](err); ok && !campaign.Named() {
			name, err = unknown.Known[0], nil
			allAreMeant = true
		}
		if err != nil {
			return nil, err
		}
		return s.readStudy(ctx, db, campaign, name, s.editedCampaign(name))
	})
	return study, allAreMeant, err
}

// Page is the Report of this study alone, without logs.
func (s *Study) Page(ctx context.Context) ([]byte, error) { return s.Report(ctx, ReportRequest{}) }

// Report returns one HTML page, which needs no network.
func (s *Study) Report(ctx context.Context, request ReportRequest) ([]byte, error) {
	known, err := s.store.Studies(ctx)
	if err != nil {
		return nil, err
	}
	others, err := request.others(s.view.Name, known)
	if err != nil {
		return nil, err
	}

	var file page.File
	if err := s.addTo(ctx, &file, request.Logs); err != nil {
		return nil, err
	}
	for _, name := range others {
		other, err := s.service.readStudy(ctx, s.store, s.campaign, name, s.service.editedCampaign(name))
		if err == nil {
			err = other.addTo(ctx, &file, request.Logs)
		}
		if err != nil {
			return nil, fmt.Errorf("study %q: %w", name, err)
		}
	}
	var html bytes.Buffer
	err = file.Write(&html, len(known)-len(others)-1)
	return html.Bytes(), err
}

// others names the studies that go with the chosen one, in the storage's order.
func (r ReportRequest) others(chosen string, known []string) ([]string, error) {
	for _, name := range r.With {
		if !slices.Contains(known, name) {
			return nil, Usagef("there is no study %q: %s", name, text.Suggest(name, known))
		}
	}
	return slices.DeleteFunc(slices.Clone(known), func(name string) bool {
		return name == chosen || !r.All && !slices.Contains(r.With, name)
	}), nil
}

func (s *Study) addTo(ctx context.Context, file *page.File, withLogs bool) error {
	trials := s.ledger.Trials()
	data, err := s.pageData(ctx, trials)
	if err != nil {
		return err
	}
	details, err := s.details(ctx, trials, withLogs)
	if err != nil {
		return err
	}
	return file.Add(data, details)
}

// CheckPagePath refuses a file for the report that is one of the study's Sources.
func (s *Study) CheckPagePath(path string) error {
	for _, source := range s.Sources() {
		if isSameFile(path, source) {
			return Usagef("the report would overwrite %s", source)
		}
	}
	return nil
}

func isSameFile(first, second string) bool {
	firstInfo, firstErr := os.Stat(first)
	secondInfo, secondErr := os.Stat(second)
	return firstErr == nil && secondErr == nil && os.SameFile(firstInfo, secondInfo)
}
