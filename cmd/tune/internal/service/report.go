package service

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/page"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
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
	// Path is where it is to be written, if in a file.
	Path string
}

// Report returns one HTML page, which needs no network. Where no study is named and the storage has several, it has
// them all.
func (s Service) Report(ctx context.Context, request ReportRequest) (html []byte, err error) {
	campaign, err := s.Config.Locate()
	if err != nil {
		return nil, err
	}
	if err := checkPagePath(request.Path, campaign); err != nil {
		return nil, err
	}
	db, err := s.openStore(ctx, campaign.Storage, storage.OpenReadOnly)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	name, err := chooseStudy(ctx, db, campaign)
	unknown, isUnknown := errors.AsType[*UnknownStudyError](err)
	switch {
	case isUnknown && !campaign.Named() && request.With != nil:
		name = request.With[0]
	case isUnknown && !campaign.Named():
		name = unknown.Known[0]
		request.All = true
	case err != nil:
		return nil, err
	}
	return s.report(ctx, db, campaign, name, request)
}

// Page is the report of this study alone, without logs.
func (s *Study) Page(ctx context.Context) ([]byte, error) {
	return s.service.report(ctx, s.store, s.campaign, s.view.Name, ReportRequest{})
}

func (s Service) report(
	ctx context.Context, db store, campaign *config.Campaign, chosen string, request ReportRequest,
) ([]byte, error) {
	known, err := db.Studies(ctx)
	if err != nil {
		return nil, err
	}
	others, err := request.others(chosen, known)
	if err != nil {
		return nil, err
	}

	var file page.File
	for _, name := range append([]string{chosen}, others...) {
		screened, err := s.screened(ctx, db, name, request.Logs)
		if err != nil {
			return nil, err
		}
		study, err := s.readStudy(ctx, screened, campaign, name, s.editedCampaign(name))
		if err != nil {
			return nil, err
		}
		if err := study.addTo(ctx, &file, request.Logs); err != nil {
			return nil, err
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
	isWanted := func(name string) bool { return name != chosen && (r.All || slices.Contains(r.With, name)) }
	return xslices.Filter(known, isWanted), nil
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

// CheckPagePath refuses a file for the report that is the study's storage or its configuration.
func (s *Study) CheckPagePath(path string) error { return checkPagePath(path, s.campaign) }

func checkPagePath(path string, campaign *config.Campaign) error {
	for _, source := range []string{campaign.Storage, campaign.File} {
		if isSameFile(path, source) {
			return Usagef("the report would overwrite %s", source)
		}
	}
	return nil
}
