package sheet

// This file opens an .xlsx workbook.

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tune/tune/cmd/tune/internal/text"
)

// A workbook is what its sheets have in common.
type workbook struct {
	archive *zip.Reader
	names   []string          // of the sheets, in order
	parts   map[string]string // the sheets' places in the archive, by name
	texts   []string          // that cells refer to
	formats []numberFormat    // by a cell's style
	// from1904 tells that dates count from that year.
	from1904 bool
	// isUncalculated tells that a program has written the file, and has left its formulas to the spreadsheet.
	isUncalculated bool
}

// The parts that lead to all others.
const (
	workbookPart = "xl/workbook.xml"
	linksPart    = "xl/_rels/workbook.xml.rels"
)

var (
	errNotXLSX = errors.New("it is an archive but no .xlsx workbook, as .ods and .xlsb are: save it as .xlsx or as CSV")
	errUnpacks = fmt.Errorf("it unpacks to over the limit of %d MB: save only the sheet that has the results, "+
		"or split it", largestUnpacked>>20)
)

func damaged(err error) error { return fmt.Errorf("the workbook is damaged: %w", err) }

func openWorkbook(from io.Reader) (*workbook, error) {
	packed, err := io.ReadAll(from)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, damaged(err)
	}
	if err := checkArchive(archive); err != nil {
		return nil, err
	}
	file, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: largestUnpacked})
	if file != nil {
		defer file.Close()
	}
	if err != nil {
		return nil, damaged(err)
	}
	if count := len(file.GetSheetList()); count > mostSheets {
		return nil, fmt.Errorf("it has %d sheets, over the limit of %d: save only the one to read", count, mostSheets)
	}
	book := &workbook{archive: archive, names: file.GetSheetList(), parts: map[string]string{}}
	book.readFormats(file)
	if err := cmp.Or(book.readProperties(file), book.followLinks(file)); err != nil {
		return nil, damaged(err)
	}
	return book, nil
}

// checkArchive goes by the sizes that the parts declare. It then holds them to those and to their checksums,
// as excelize passes over an error in unpacking.
func checkArchive(archive *zip.Reader) error {
	left := uint64(largestUnpacked)
	for _, part := range archive.File {
		if part.UncompressedSize64 > left {
			return errUnpacks
		}
		left -= part.UncompressedSize64
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return part.Name == workbookPart }) {
		return errNotXLSX
	}
	for _, part := range archive.File {
		content, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			const differs = "%q does not unpack to the size and the content that it declares: %w"
			return damaged(fmt.Errorf(differs, text.Clip(part.Name, quotedCell), err))
		}
	}
	return nil
}

func (b *workbook) readProperties(file *excelize.File) error {
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return err
	}
	calculation, err := file.GetCalcProps()
	b.from1904 = properties.Date1904 != nil && *properties.Date1904
	b.isUncalculated = calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	return err
}

// followLinks finds the sheets' parts, and reads the texts that they share.
func (b *workbook) followLinks(file *excelize.File) error {
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	decoder, err := b.decoder(linksPart)
	if err != nil {
		return err
	}
	if err := decoder.Decode(&links); err != nil {
		return err
	}
	parts := map[string]string{}
	var textsPart string
	for _, link := range links.All {
		part, isAbsolute := strings.CutPrefix(link.Target, "/")
		if !isAbsolute {
			part = path.Join(path.Dir(workbookPart), part)
		}
		parts[link.ID] = part
		if path.Base(link.Type) == "sharedStrings" {
			textsPart = part
		}
	}
	for _, sheet := range file.WorkBook.Sheets.Sheet {
		b.parts[sheet.Name] = parts[sheet.ID]
	}
	if textsPart == "" {
		return nil
	}
	return b.readTexts(textsPart)
}

func (b *workbook) readTexts(part string) error {
	decoder, err := b.decoder(part)
	if err != nil {
		return err
	}
	for {
		start, err := nextElement(decoder, "si")
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		var rich richText
		if err := decoder.DecodeElement(&rich, &start); err != nil {
			return err
		}
		b.texts = append(b.texts, rich.String())
	}
}

// nextElement passes over all until one of a name starts, or returns io.EOF.
func nextElement(decoder *xml.Decoder, name string) (xml.StartElement, error) {
	for {
		token, err := decoder.Token()
		if err != nil {
			return xml.StartElement{}, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			return start, nil
		}
	}
}

// decoder streams a part. There is nothing to close, as the archive is in memory.
func (b *workbook) decoder(part string) (*xml.Decoder, error) {
	i := slices.IndexFunc(b.archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, part) })
	if i < 0 {
		return nil, fmt.Errorf("it lacks the part %q", text.Clip(part, quotedCell))
	}
	content, err := b.archive.File[i].Open()
	if err != nil {
		return nil, err
	}
	return xml.NewDecoder(content), nil
}
