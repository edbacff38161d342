package config

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/storage"
)

// largeSheet is the size in bytes from which a sheet takes longer to parse than a stored study takes to look up.
const largeSheet = 64 << 10

// readDescriptors follows readValues. Without values, the file's labels are those.
func readDescriptors(p *param, f field) error {
	path, err := f.text()
	if err != nil {
		return err
	}
	opened, err := sheet.Open(resolvePath(path, p.campaign.startOf("parameters")))
	if errors.Is(err, fs.ErrNotExist) {
		const hint = "to go on with a study as it is stored, descriptors included, give -c " + os.DevNull
		return f.errorf("%w\nhint: %s", err, hint)
	}
	if err != nil {
		return f.errorf("%s: %w", path, err)
	}
	defer opened.Close()
	file, content, err := opened.Buffered()
	if err != nil {
		return f.errorf("%s: %w", path, err)
	}
	if len(content) < largeSheet {
		return p.parseDescriptors(file, f)
	}

	// The values that were asked for are a part of what the descriptors come from.
	origin := fmt.Sprintf("%x %q %q", sha256.Sum256(content), file.Part, p.Spellings)
	stored, digest := p.campaign.storedParam(p.Name)
	if stored.Descriptors != nil && digest == descriptorsDigest(origin, stored) {
		err = p.setDescriptors(stored.Spellings, stored.Descriptors, f)
	} else {
		err = p.parseDescriptors(file, f)
	}
	if err != nil {
		return err
	}
	if p.campaign.DescriptorDigests == nil {
		p.campaign.DescriptorDigests = map[string]string{}
	}
	p.campaign.DescriptorDigests[p.Name] = descriptorsDigest(origin, p.Spec)
	return nil
}

func (p *param) parseDescriptors(file sheet.File, f field) error {
	labels, rows, err := sheet.ReadDescriptors(file)
	if err != nil {
		return f.errorf("%s: %w", f.node.Value, err)
	}
	if p.has("values") {
		rows, err = rowsOf(p.Spellings, labels, rows)
		if err != nil {
			return f.errorf("%s %w", f.node.Value, err)
		}
	}
	return p.setDescriptors(labels, space.NewDescriptors(rows), f)
}

// setDescriptors also takes the labels for the values, unless those were given.
func (p *param) setDescriptors(labels []string, descriptors *space.Descriptors, f field) error {
	if !p.has("values") {
		if err := readValues(p, f.child(sequence(labels), "", f.line)); err != nil {
			return err
		}
	}
	p.Descriptors = descriptors
	p.Ordered = false // numbers only name the rows
	return nil
}

// descriptorsDigest ties a choice's labels and numbers to their origin. It matches only while neither has changed.
func descriptorsDigest(origin string, spec bayesopt.Spec) string {
	return text.Digest(fmt.Sprintf("%s %q %x", origin, spec.Spellings, sha256.Sum256(spec.Descriptors.Cells)))
}

// lookUpPatience is about what the parsing of a large sheet takes.
const lookUpPatience = time.Second

// storedParam returns a parameter of the stored study, and the digest of its descriptors. Both are empty where
// they cannot be had: that only costs time, and whoever opens the study reports the cause.
func (c *Campaign) storedParam(name string) (spec bayesopt.Spec, digest string) {
	if c.Storage == "" {
		return spec, ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookUpPatience)
	defer cancel()
	db, err := storage.OpenReadOnly(ctx, c.resolvedStorage())
	if err != nil {
		return spec, ""
	}
	defer db.Close()
	versions, _ := db.Definitions(ctx, c.Options.Name)
	if len(versions) == 0 {
		return spec, ""
	}
	latest := versions[len(versions)-1]
	recipe, _ := RecipeOf(latest)
	spec, _ = latest.Param(name)
	return spec, recipe.DescriptorDigests[name]
}

// rowsOf picks the rows of some values, by their labels. An accent may be written in either of its two ways.
func rowsOf(values, labels []string, rows [][]float64) ([][]float64, error) {
	rowOf := make(map[string][]float64, len(labels))
	for i, label := range labels {
		rowOf[norm.NFC.String(label)] = rows[i]
	}
	chosen := make([][]float64, len(values))
	for i, value := range values {
		chosen[i] = rowOf[norm.NFC.String(value)]
		if chosen[i] == nil {
			return nil, fmt.Errorf("has no row for the value %q: %s", value, text.Suggest(value, labels))
		}
	}
	return chosen, nil
}
