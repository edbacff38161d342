package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/report"
)

// A format is a way to print results.
type format string

const (
	tableFormat format = "table"
	csvFormat   format = "csv"
	jsonFormat  format = "json"
	xlsxFormat  format = "xlsx"
)

// A formatChoice is the flag --format.
type formatChoice struct {
	chosen format
	names  []string
}

// formatFlag offers the formats that are text, and any further ones.
func formatFlag(cmd *cobra.Command, further ...format) *format {
	choice := &formatChoice{chosen: tableFormat}
	for _, f := range append([]format{tableFormat, csvFormat, jsonFormat}, further...) {
		choice.names = append(choice.names, string(f))
	}
	cmd.Flags().Var(choice, "format", "how to print the result")
	completions := cobra.FixedCompletions(choice.names, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("format", completions) // it fails only for a flag that does not exist
	return &choice.chosen
}

func (c *formatChoice) String() string { return string(c.chosen) }
func (c *formatChoice) Type() string   { return strings.Join(c.names, "|") }

func (c *formatChoice) Set(value string) error {
	if !slices.Contains(c.names, value) {
		return fmt.Errorf("it must be one of %s", c.Type())
	}
	c.chosen = format(value)
	return nil
}

// write prints a result, whole or not at all: the service's forms as JSON, one a line, or else their presentation.
func write[Form any](to io.Writer, f format, forms []Form, presented report.Result) error {
	var out strings.Builder
	switch f {
	case tableFormat:
		out.WriteString(presented.String())
	case csvFormat:
		out.WriteString(presented.CSV())
	case xlsxFormat:
		workbook, err := presented.Workbook()
		if err != nil {
			return err
		}
		out.Write(workbook)
	case jsonFormat:
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		for i := range forms {
			if err := encoder.Encode(&forms[i]); err != nil {
				return err
			}
		}
	}
	_, err := io.WriteString(to, out.String())
	return err
}
