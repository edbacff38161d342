package page

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"time"
)

// A File gathers the studies of a page that needs no server. The first is shown first.
type File struct {
	names  []string
	blocks []block
}

// Add takes a study, and the detail of each of its trials.
func (f *File) Add(study Study, details []TrialDetail) error {
	index := len(f.names)
	ofStudy, err := newBlock(fmt.Sprint("study-", index), study)
	if err != nil {
		return err
	}
	ofTrials, err := newBlock(fmt.Sprint("trials-", index), details)
	if err == nil && len(ofTrials.JSON) > longestPlainDetails {
		ofTrials, err = compressed(ofTrials)
	}
	if err != nil {
		return err
	}
	f.names = append(f.names, study.Name)
	f.blocks = append(f.blocks, ofStudy, ofTrials)
	return nil
}

// longestPlainDetails is in bytes. Up to there the file can be searched as text, and past it the commands would be
// most of the file.
const longestPlainDetails = 1 << 20

// compressed turns a block into a string: its gzip, in base64.
func compressed(plain block) (block, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, string(plain.JSON))
	if err := errors.Join(err, w.Close()); err != nil {
		return block{}, err
	}
	return newBlock(plain.ID, packed.Bytes())
}

// Write writes the page, which needs a study. leftOut counts the further studies of the storage.
func (f *File) Write(to io.Writer, leftOut int) error {
	return write(to, Report{Studies: f.names, First: f.names[0], LeftOut: leftOut, Made: time.Now().UTC()}, f.blocks)
}

// WriteServed writes the page that asks its server for the studies.
func WriteServed(to io.Writer, report Report) error { return write(to, report, nil) }

func write(to io.Writer, r Report, data []block) error {
	head, err := newBlock("report", r)
	if err != nil {
		return err
	}
	return writeHTML(to, r.First, append([]block{head}, data...))
}
