package service

import (
	"context"
	"math"
	"sync"
)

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
	html, err = current.Page(ctx)
	if err != nil {
		return nil, 0, err
	}
	p.html = html
	p.revision = head.Revision
	return p.html, p.revision, nil
}
