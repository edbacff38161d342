package page

import (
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
	if err != nil {
		return err
	}
	f.names = append(f.names, study.Name)
	f.blocks = append(f.blocks, ofStudy, ofTrials)
	return nil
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
