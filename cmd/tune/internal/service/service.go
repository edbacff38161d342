// Package service does what tune's commands do, and has the JSON forms that they promise.
//
// It parses no flags and prints nothing. A front, such as the command line, gives a [Service] its configuration,
// opens a [Study] with it, and presents what the study's methods return. [KindOf] sorts their errors.
package service

import (
	"fmt"

	"github.com/gofrs/flock"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/internal/xslices"
)

// A Source gives the configuration, as config.Flags and config.Document do.
type Source interface {
	// Locate reads only the study's name and storage.
	Locate() (*config.Campaign, error)
	// Load reads the whole campaign. It has no Params if the configuration defines no study.
	Load() (*config.Campaign, error)
}

// A Service opens the studies that a configuration leads to.
type Service struct {
	Config Source
	// KeepHistory accepts changes to a study that would otherwise be a ConflictError.
	KeepHistory bool
	// OnNotice, if set, is told what a person watching would want to know. It may be called concurrently.
	// A notice is one line, which may quote users' text unescaped.
	OnNotice func(notice string)
}

func (s Service) notify(notice string) {
	if s.OnNotice != nil {
		s.OnNotice(notice)
	}
}

func (s Service) notifyf(format string, args ...any) { s.notify(fmt.Sprintf(format, args...)) }

// A Study is an open study. It must be closed.
type Study struct {
	service  Service
	campaign *config.Campaign
	store    store
	ledger   *bayesopt.Study
	view     report.Study
	watch    *filewatch.Watch // nil unless the study was opened to run its program
	hold     *flock.Flock     // on its folder; nil where watch is
}

// Close closes the study's storage. A study in memory ends with that.
func (s *Study) Close() error {
	defer s.releaseFolder()
	return s.store.Close()
}

func (s *Study) releaseFolder() {
	if s.hold != nil {
		_ = s.hold.Close() // it goes with the process at the latest
	}
}

// View describes the study, and presents its trials to people.
func (s *Study) View() report.Study { return s.view }

// Storage names where the study is kept, without any password.
func (s *Study) Storage() string { return s.store.String() }

// Trials lists every trial.
func (s *Study) Trials() []Trial { return s.trialForms(s.ledger.Trials()) }

// Trial returns the trial of a number.
func (s *Study) Trial(number int) (Trial, error) {
	trial, err := s.ledger.Trial(number)
	if err != nil {
		return Trial{}, &UsageError{Err: err}
	}
	return s.trialForm(trial), nil
}

func (s *Study) paramNames() []string {
	return xslices.Map(s.view.Params, func(spec bayesopt.Spec) string { return spec.Name })
}
