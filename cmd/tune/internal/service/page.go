package service

import (
	"bytes"
	"context"
	"math"
	"os"
	"sync"
)

// Page returns the report: one HTML page, which needs no network.
func (s *Study) Page(ctx context.Context) ([]byte, error) { return s.page(ctx, false) }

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

// page draws the report. A live one asks its server for changes.
func (s *Study) page(ctx context.Context, live bool) ([]byte, error) {
	analysis, err := s.ledger.Analyze(ctx)
	if err != nil {
		return nil, err
	}
	front, _ := s.ledger.Front() // the analysis tells if there is none
	var page bytes.Buffer
	err = s.view.WritePage(&page, s.ledger.Trials(), front, analysis, live)
	return page.Bytes(), err
}

// A LivePage is the report of a study that others are changing. It is safe for concurrent use.
type LivePage struct {
	study *Study

	mu       sync.Mutex
	html     []byte
	revision int64
}

// LivePage returns a page that follows the study, for as long as that is open.
func (s *Study) LivePage() *LivePage { return &LivePage{study: s} }

// Latest returns the page, and the revision of the study that it shows. It draws anew only after a change.
func (p *LivePage) Latest(ctx context.Context) (html []byte, revision int64, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.study
	head, err := s.store.Read(ctx, s.view.Name, math.MaxInt64) // the revision, and no changes
	if err != nil {
		return nil, 0, err
	}
	if head.Revision == p.revision {
		return p.html, p.revision, nil
	}

	// The definition may have changed too, so the study is read afresh.
	current, err := s.service.readStudy(ctx, s.store, s.campaign, s.view.Name, s.service.editedCampaign(s.view.Name))
	if err != nil {
		return nil, 0, err
	}
	html, err = current.page(ctx, true)
	if err != nil {
		return nil, 0, err
	}
	p.html = html
	p.revision = head.Revision
	return p.html, p.revision, nil
}
