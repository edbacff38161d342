package sheet

// This file points out the rows that have only some of their results. They wait for the rest, which may be a slower
// measurement, but a cell that was merely overlooked must not go unseen.

import (
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// partialRows are those that have some of the needed metrics, and lack others.
type partialRows struct {
	listed   []string // a note for each
	unlisted int
}

// noteIfPartial takes a row that is left out. In a program's export, missing metrics are no slip.
func (r *reader) noteIfPartial(row row, metrics bayesopt.Metrics) {
	missing := r.missing(metrics)
	switch {
	case r.layout.tool != ownSheet, len(missing) == len(r.needed):
	case len(r.partial.listed) == listedRows:
		r.partial.unlisted++
	default:
		const waits = "Row %d has no %s, so its other results do not count yet: fill it in, and import it again."
		r.partial.listed = append(r.partial.listed, fmt.Sprintf(waits, row.number, strings.Join(missing, " or ")))
	}
}

func (p partialRows) notes() []string {
	if p.unlisted == 0 {
		return p.listed
	}
	return append(p.listed, fmt.Sprintf("The same holds for %s.", text.Count(p.unlisted, "more row")))
}
