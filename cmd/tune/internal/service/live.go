package service

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/page"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/storage"
)

var (
	// ErrNotReady reports that a study is still being read. Asking again waits some more.
	ErrNotReady = errors.New("the study is still being read")
	// ErrReplaced reports that a study is no longer the one that a reader has seen.
	ErrReplaced = errors.New("another study has taken this one's name")
)

// A Live follows the studies of a storage that others are changing, and writes nothing.
// It is safe for concurrent use, none of its calls waits for long, and it must be closed.
type Live struct {
	service  Service
	campaign *config.Campaign
	first    string
	storage  *liveStorage
	cache    *pageCache
}

// OpenLive refuses what OpenToRead does, but for a storage of several studies of which none is named.
func (s Service) OpenLive(ctx context.Context) (*Live, error) {
	campaign, err := s.Config.Locate()
	if err != nil {
		return nil, err
	}
	db, err := s.openStore(ctx, campaign.Storage, storage.OpenReadOnly)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	first, err := chooseStudy(ctx, db, campaign)
	if unknown, ok := errors.AsType[*UnknownStudyError](err); ok && !campaign.Named() {
		first, err = unknown.Known[0], nil
	}
	if err != nil {
		return nil, err
	}
	live := &Live{
		service:  s.notifyingOnce(),
		campaign: campaign,
		first:    first,
		storage:  &liveStorage{location: campaign.Storage, name: db.String(), lock: make(chan struct{}, 1)},
	}
	live.cache = newPageCache(live.render)
	return live, nil
}

// notifyingOnce is for studies that are read again and again, which would repeat their notices.
func (s Service) notifyingOnce() Service {
	var given sync.Map
	once := s
	once.OnNotice = func(notice string) {
		if _, isRepeat := given.LoadOrStore(notice, true); !isRepeat {
			s.notify(notice)
		}
	}
	return once
}

// Close closes the storage.
func (l *Live) Close() error { return l.storage.close() }

// First names the study to show unless the reader chooses another. It may have been deleted since.
func (l *Live) First() string { return l.first }

// Studies lists those that the storage has now.
func (l *Live) Studies(ctx context.Context) ([]string, error) {
	return consult(ctx, l.storage, func(ctx context.Context, db *storage.DB) ([]string, error) {
		return db.Studies(ctx)
	})
}

// A Commit names one state of one study.
type Commit = storage.Commit

// A LiveStudy is the page's data for a study.
type LiveStudy struct {
	JSON []byte
	// Digest differs whenever the data or the commit does.
	Digest string
	Commit Commit
	// Continues tells whether the study has grown from the reader's commit, so that its trials are the same ones.
	Continues bool
	// Lag is 0, or else how long before the call the data was last true. A study that is large and busy has some.
	Lag time.Duration
}

// Study returns a study as it is now. seen is the commit that the reader has, if any.
func (l *Live) Study(ctx context.Context, name string, seen Commit) (LiveStudy, error) {
	asked := time.Now()
	version, asOf, err := l.version(ctx, name)
	if err != nil {
		return LiveStudy{}, err
	}
	continues := seen == version.commit
	if !continues {
		continues, err = l.holds(ctx, name, seen)
	}
	return LiveStudy{
		JSON:      version.json,
		Digest:    version.digest,
		Commit:    version.commit,
		Continues: continues,
		Lag:       max(0, asked.Sub(asOf)),
	}, err
}

// Trial returns the details of a trial, with the end of its log. If the reader has seen a commit, it is the trial of
// that study or else ErrReplaced.
func (l *Live) Trial(ctx context.Context, name string, number int, seen Commit) (page.TrialDetail, error) {
	version, _, err := l.version(ctx, name)
	if err != nil {
		return page.TrialDetail{}, err
	}
	return consult(ctx, l.storage, func(ctx context.Context, db *storage.DB) (page.TrialDetail, error) {
		if seen != (Commit{}) {
			if err := checkHolds(ctx, db, name, seen); err != nil {
				return page.TrialDetail{}, err
			}
		}
		study := *version.study
		study.store = db // its own is closed
		return study.trialDetail(ctx, number, true)
	})
}

// version returns the best version of a study that can be had soon, and when that was last true.
func (l *Live) version(ctx context.Context, name string) (*pageVersion, time.Time, error) {
	now, err := consult(ctx, l.storage, func(ctx context.Context, db *storage.DB) (studyState, error) {
		return l.stateOf(ctx, db, name, l.edited(name))
	})
	if err != nil {
		return nil, time.Time{}, err
	}
	version, asOf, err := l.cache.latest(ctx, now)
	if err != nil || version.commit == now.commit {
		return version, asOf, err
	}
	// Another state of this very study will do for now, but not another study that had its name.
	isSameStudy, err := l.holds(ctx, name, version.commit)
	if err == nil && !isSameStudy {
		err = ErrNotReady
	}
	return version, asOf, err
}

// edited is the configuration's campaign, if that defines this study of this storage.
func (l *Live) edited(name string) *config.Campaign {
	edited := l.service.editedCampaign(name)
	if edited == nil || edited.Storage != l.campaign.Storage {
		return nil
	}
	return edited
}

func (l *Live) stateOf(ctx context.Context, db *storage.DB, name string, edited *config.Campaign) (studyState, error) {
	now := studyState{name: name, edited: edited, taken: time.Now()}
	if edited != nil {
		edits, _ := json.Marshal([]any{edited.Definition(), edited.Options.Target}) // they are valid, so they encode
		now.edits = string(edits)
	}
	var err error
	now.commit, now.storageTime, err = db.Head(ctx, name)
	return now, err
}

func (l *Live) holds(ctx context.Context, name string, commit Commit) (bool, error) {
	return consult(ctx, l.storage, func(ctx context.Context, db *storage.DB) (bool, error) {
		return db.Holds(ctx, name, commit)
	})
}

func checkHolds(ctx context.Context, db *storage.DB, name string, commit Commit) error {
	holds, err := db.Holds(ctx, name, commit)
	if err == nil && !holds {
		return ErrReplaced
	}
	return err
}

// renderPatience is far more than the largest study takes to read and to analyse.
const renderPatience = 2 * time.Minute

// render makes a version of a study as it is by now. It has a connection of its own, so that no poll waits for it.
func (l *Live) render(ctx context.Context, wanted studyState) (*pageVersion, error) {
	ctx, cancel := context.WithTimeout(ctx, renderPatience)
	defer cancel()
	db, err := l.storage.open(ctx)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	now, err := l.stateOf(ctx, db, wanted.name, wanted.edited)
	if err != nil {
		return nil, err
	}
	study, err := l.service.readStudy(ctx, db, l.campaign, now.name, now.edited)
	if err != nil {
		return nil, err
	}
	if err := checkHolds(ctx, db, now.name, now.commit); err != nil { // or its trials would pass for the old one's
		return nil, err
	}
	trials := study.ledger.Trials()
	running := xslices.Filter(trials, func(t bayesopt.Trial) bool { return t.State == bayesopt.Running })
	data, err := study.pageData(ctx, trials)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, fmt.Errorf("study %q: %w", now.name, err)
	}
	return &pageVersion{
		studyState: now,
		study:      study,
		json:       encoded,
		digest:     fmt.Sprintf("%s-%x", now.commit.Token, sha256.Sum256(encoded)),
		running:    running,
	}, nil
}
