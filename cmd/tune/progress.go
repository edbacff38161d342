package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// The terminal's control sequences, from ECMA-48.
const (
	eraseLine   = "\r\x1b[K"
	red         = "\x1b[31m"
	green       = "\x1b[32m"
	resetColour = "\x1b[0m"
)

const (
	barCells     = 24
	defaultWidth = 80          // of a terminal that does not tell its own
	redrawEvery  = time.Second // the estimate of the time left is in seconds
)

// A progressDisplay is the service.Observer that prints a line for each trial. On a terminal it keeps a bar under
// the lines.
type progressDisplay struct {
	out    io.Writer
	colour bool

	mu       sync.Mutex
	progress func() service.Progress // nil while no bar is on the screen
}

func (d *progressDisplay) Started(progress func() service.Progress) {
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.colour = os.Getenv("NO_COLOR") == ""
	d.progress = progress
	go func() {
		for d.redraw() {
			time.Sleep(redrawEvery)
		}
	}()
}

func (d *progressDisplay) Ended() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.progress != nil {
		fmt.Fprint(d.out, eraseLine)
	}
	d.progress = nil
}

func (d *progressDisplay) Finished(t service.FinishedTrial) {
	line := fmt.Sprintf("trial %d  %s  at %s", t.Number, t.Study.Outcome(t.Trial), t.Study.ShortSetting(t.Point))
	switch {
	case t.IsBest:
		line = d.coloured(green, line+"  (best so far)")
	case t.State == bayesopt.Complete && !t.Study.Feasible(t.Trial):
		line += "  (breaks a constraint)"
	case t.State == bayesopt.Failed || t.State == bayesopt.Interrupted:
		line = d.coloured(red, fmt.Sprintf("%s  (see tune logs %d)", line, t.Number))
	}
	d.println(line + t.Output.Quoted())
}

func (d *progressDisplay) coloured(colour, line string) string {
	if !d.colour {
		return line
	}
	return colour + line + resetColour
}

func (d *progressDisplay) note(notice string) { d.println(text.Plain(notice)) }

// println writes a line above the bar.
func (d *progressDisplay) println(line string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.progress == nil {
		fmt.Fprintln(d.out, line)
		return
	}
	fmt.Fprint(d.out, eraseLine+line+"\n"+bar(d.progress()))
}

// redraw brings the bar up to date, and reports whether there still is one.
func (d *progressDisplay) redraw() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.progress == nil {
		return false
	}
	fmt.Fprint(d.out, eraseLine+bar(d.progress()))
	return true
}

func bar(p service.Progress) string {
	p.Done = min(p.Done, p.Budget) // other workers may have a larger budget
	share := float64(p.Done) / float64(p.Budget)
	count := fmt.Sprintf("%d/%d", p.Done, p.Budget)
	if p.Budget == bayesopt.Unlimited {
		share = min(p.Elapsed.Seconds()/p.TimeLimit.Seconds(), 1)
		count = text.Count(p.Done, "trial")
	}

	filled := int(barCells * share)
	line := strings.Repeat("█", filled) + strings.Repeat("░", barCells-filled) + " " + count
	if p.Best != nil {
		line += fmt.Sprintf("  best %s (trial %d)", report.Number(p.Best.Value()), p.Best.Number)
	}
	if left, known := expectedTimeLeft(p); known {
		line += "  ETA " + left.Round(time.Second).String()
	}

	width, _, _ := term.GetSize(int(os.Stderr.Fd()))
	room := cmp.Or(width, defaultWidth) - 1 // a full row would wrap, and could not be erased
	return text.Clip(line, max(room, 2))
}

// expectedTimeLeft is until the time limit, or until the budget is spent, whichever comes first.
func expectedTimeLeft(p service.Progress) (left time.Duration, known bool) {
	hasLimit := p.TimeLimit > 0
	hasPace := p.Budget != bayesopt.Unlimited && p.Done > p.Before
	if !hasPace {
		return p.TimeLeft(), hasLimit
	}
	perTrial := p.Elapsed / time.Duration(p.Done-p.Before)
	left = time.Duration(float64(perTrial) * float64(p.Budget-p.Done) * cmp.Or(p.Slowdown, 1))
	if hasLimit {
		left = min(left, p.TimeLeft())
	}
	return left, true
}
