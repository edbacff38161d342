package analysis

import (
	"fmt"

	"github.com/tune/tune/bayesopt/history"
)

// A Drift is a change of the first objective with time, which the settings do not explain. Estimates, importances
// and effects allow for it, and are of the latest level.
type Drift struct {
	// Trial is the first after a sudden change, and 0 for a gradual one.
	Trial int `json:"trial,omitzero"`
	// Change is how far the level has been from that at the start: as a share of that if it is Relative,
	// and else in the objective's units.
	Change   float64 `json:"change"`
	Relative bool    `json:"relative,omitzero"`
}

// drift is nil if the model has found none.
func (p *posterior) drift() *Drift {
	if p.Drift == nil {
		return nil
	}
	d := &Drift{Trial: p.Drift.Onset() + 1, Change: p.Drift.Change, Relative: p.Drift.Relative}
	if !d.Relative {
		d.Change *= p.outcome.Sign
	}
	return d
}

func drifting(study *history.Snapshot, d *Drift) []Advice {
	if d == nil {
		return nil
	}
	change := fmt.Sprintf("%+.3g", d.Change)
	if d.Relative {
		change = fmt.Sprintf("%+.0f%%", 100*d.Change)
	}
	when := "in the course of the campaign"
	if d.Trial > 0 {
		when = fmt.Sprintf("at trial %d", d.Trial)
	}
	text := fmt.Sprintf("The results drift with time, whatever the settings: %s changed by about %s %s. "+
		"Something else has changed, such as the machine's load. The model allows for it, but measured values "+
		"from before and after do not compare.", study.Definition.Objectives[0].Name, change, when)
	return []Advice{{Kind: Drifting, Text: text}}
}
