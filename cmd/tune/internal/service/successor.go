package service

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tune/tune/cmd/tune/internal/config"
)

// A Successor is a new study that would learn from one whose set-up has changed: the values of its keys.
type Successor struct{ Name, From string }

// SuccessorIn returns the successor that an error offers, or nil.
func SuccessorIn(err error) *Successor {
	if conflict, ok := errors.AsType[*ConflictError](err); ok {
		return conflict.Successor
	}
	return nil
}

// offerSuccessor adds one to a ConflictError, if the campaign can learn from its stored study.
func offerSuccessor(ctx context.Context, db store, campaign *config.Campaign, err error) error {
	conflict, ok := errors.AsType[*ConflictError](err)
	if !ok || isA[*MisreadError](err) { // wrong numbers are nothing to learn from
		return err
	}
	old := campaign.Options.Name
	d := campaign.Definition()
	source, readErr := readAsSource(ctx, db, old)
	taken, listErr := db.Studies(ctx)
	if readErr != nil || listErr != nil || source.Kept(d).Check(d) != nil {
		return err
	}
	conflict.Successor = &Successor{Name: nameAfter(old, taken), From: old}
	if isFile(old) || isFile(filepath.Join(campaign.Dir, old)) {
		conflict.Successor.From = "#" + old
	}
	return err
}

// numberedName matches what nameAfter makes, and also names such as gpt-2.
var numberedName = regexp.MustCompile(`^(.+)-\d+$`)

// nameAfter numbers a study's name, so that it is free. It counts on only from a study that the storage has.
func nameAfter(old string, taken []string) string {
	stem := old
	if match := numberedName.FindStringSubmatch(old); match != nil && slices.Contains(taken, match[1]) {
		stem = match[1]
	}
	for number := 2; ; number++ {
		name := fmt.Sprintf("%s-%d", stem, number)
		if !slices.Contains(taken, name) {
			return name
		}
	}
}
