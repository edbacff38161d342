package service

// This file loads the earlier studies that the key from names.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/optuna"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/storage"
)

// A sourceLoader reads the sources of one campaign. It writes nothing, so a bad one leaves no study behind.
type sourceLoader struct {
	service    Service
	campaign   *config.Campaign
	definition bayesopt.Definition
	here       store             // the campaign's own storage; empty while that does not exist
	studies    []string          // in it
	stored     []bayesopt.Source // with the study already
}

// loadSources gives a campaign's options the sources that it names. Those that the study has stored are not opened.
func (s Service) loadSources(ctx context.Context, campaign *config.Campaign) (err error) {
	if campaign.From == nil {
		return nil
	}
	l := sourceLoader{service: s, campaign: campaign, definition: campaign.Definition()}
	l.here, err = s.openStore(ctx, campaign.Storage, storage.OpenReadOnly)
	if errors.Is(err, storage.ErrNotFound) {
		l.here = &memory{}
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.here.Close()) }()

	l.studies, err = l.here.Studies(ctx)
	if err != nil {
		return err
	}
	latest, err := latestDefinition(ctx, l.here, campaign.Options.Name)
	if err != nil {
		return err
	}
	l.stored = latest.Sources
	campaign.Options.From, err = l.loadAll(ctx)
	return err
}

func (l sourceLoader) loadAll(ctx context.Context) ([]bayesopt.Source, error) {
	sources := []bayesopt.Source{}
	for _, reference := range l.campaign.From {
		source, err := l.load(ctx, reference)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil && hasSource(sources, source.Name) {
			err = fmt.Errorf("%s is given twice", source.Name)
		}
		if err != nil {
			return nil, reference.Blame(err)
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func hasSource(sources []bayesopt.Source, name string) bool {
	return slices.ContainsFunc(sources, func(s bayesopt.Source) bool { return s.Name == name })
}

func (l sourceLoader) load(ctx context.Context, reference config.Reference) (bayesopt.Source, error) {
	name, err := sourceName(reference)
	if err != nil || hasSource(l.stored, name) {
		return bayesopt.Source{Name: name}, err
	}
	source, err := l.read(ctx, reference)
	if err != nil {
		// The cause is only quoted: the remedies for the campaign's own storage do not fit a source.
		return bayesopt.Source{}, fmt.Errorf("%s: %s", name, err.Error())
	}
	source.Name = name
	source = source.Kept(l.definition)
	return source, source.Check(l.definition)
}

func (l sourceLoader) read(ctx context.Context, reference config.Reference) (bayesopt.Source, error) {
	at, err := l.locate(reference)
	switch {
	case err != nil:
		return bayesopt.Source{}, err
	case at.location == "":
		return l.readHere(ctx, at.part)
	case at.isServer:
		return l.readStorage(ctx, at)
	case !optuna.IsDatabase(at.location):
		return l.readSheet(reference, at)
	}
	study, err := optuna.Source{Path: at.location, Study: at.part}.Read(ctx, "")
	if errors.Is(err, optuna.ErrForeign) {
		return l.readStorage(ctx, at)
	}
	if choice, ok := errors.AsType[*optuna.ChoiceError](err); ok {
		_, err = chooseSource(choice.Known, choice.Chosen)
	}
	if err != nil {
		return bayesopt.Source{}, err
	}
	return study.AsSource(l.definition), nil
}

var errItself = errors.New("it is the study itself: to learn from an earlier one, give the new study another name")

func (l sourceLoader) readHere(ctx context.Context, study string) (bayesopt.Source, error) {
	if study == l.campaign.Options.Name {
		return bayesopt.Source{}, errItself
	}
	if _, err := chooseSource(l.studies, study); err != nil {
		return bayesopt.Source{}, fmt.Errorf("in the study's storage: %w", err)
	}
	return readAsSource(ctx, l.here, study)
}

func (l sourceLoader) readStorage(ctx context.Context, at place) (_ bayesopt.Source, err error) {
	db, err := l.service.openStore(ctx, at.location, storage.OpenReadOnly)
	if err != nil {
		return bayesopt.Source{}, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	studies, err := db.Studies(ctx)
	if err != nil {
		return bayesopt.Source{}, err
	}
	study, err := chooseSource(studies, at.part)
	if study == l.campaign.Options.Name && l.isHere(db, at) {
		return bayesopt.Source{}, errItself
	}
	if err != nil {
		return bayesopt.Source{}, err
	}
	return readAsSource(ctx, db, study)
}

// isHere reports whether a database is the campaign's own. A copy of a file is another, although it has the same ID.
func (l sourceLoader) isHere(db store, at place) bool {
	if at.isServer {
		hasSameID := db.ID() != "" && db.ID() == l.here.ID()
		return hasSameID || db.String() == l.here.String()
	}
	return isSameFile(l.campaign.Storage, at.location)
}

// chooseSource returns the study that was chosen, even with an error, or else the only one.
func chooseSource(studies []string, chosen string) (string, error) {
	switch {
	case len(studies) == 0:
		return chosen, errors.New("it holds no study")
	case chosen == "" && len(studies) == 1:
		return studies[0], nil
	case chosen == "":
		const several = "it holds %d studies: choose one after a #, out of %s"
		return chosen, fmt.Errorf(several, len(studies), strings.Join(studies, ", "))
	case !slices.Contains(studies, chosen):
		return chosen, fmt.Errorf("it has no study %q: %s", chosen, text.Suggest(chosen, studies))
	}
	return chosen, nil
}

func readAsSource(ctx context.Context, db store, name string) (bayesopt.Source, error) {
	study, err := bayesopt.Open(ctx, nil, bayesopt.Options{Name: name, Store: db})
	if err != nil {
		return bayesopt.Source{}, err
	}
	return study.Source(), nil
}

func (l sourceLoader) readSheet(reference config.Reference, at place) (bayesopt.Source, error) {
	file, err := os.Open(at.location)
	if err != nil {
		return bayesopt.Source{}, err
	}
	defer file.Close()
	from := sheet.File{ReadCloser: file, Part: at.part}
	source, notes, err := sheet.ReadSource(from, asWritten(l.definition, l.campaign))
	for _, note := range notes {
		l.service.notifyf("%s: %s", reference.Text, note)
	}
	return source, err
}
