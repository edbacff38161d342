package space

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
)

var (
	// ErrExhausted reports that every setting is known to have been tried.
	ErrExhausted = errors.New("every setting has been tried")
	// ErrNoSetting reports that no further setting was found, and that trying them all is not known to be the reason.
	ErrNoSetting = errors.New("no further setting can be found")
)

// A noSettingError is ErrNoSetting in words that give the cause.
type noSettingError string

func (e noSettingError) Error() string { return string(e) }
func (e noSettingError) Unwrap() error { return ErrNoSetting }

const (
	errNoneAllowed noSettingError = "the rules allow no setting: loosen them, or narrow the ranges"
	errNoneFound   noSettingError = "no further setting can be found that keeps the rules, though there may be some: " +
		"loosen the rules, narrow the ranges, or give defaults that keep the rules"
)

const (
	// mostDraws finds the settings of rules that leave one part in 100,000, nineteen times in twenty.
	mostDraws = 300_000
	// A draw that solves linear rules takes far longer, and only the other rules can reject it.
	mostSolvedDraws = 3000
	// A space of up to mostCombinations is quicker to go through than to draw from.
	mostCombinations = 1e6
	// After narrowDraws for each wanted setting, the cube about the centre gives way to the whole one.
	narrowDraws = 10
	// After quickDraws for each wanted setting, other methods are likely to be quicker.
	quickDraws = 200
	// lastRepairs is how many draws are repaired with all effort, before the search gives up.
	lastRepairs = 24
)

// A Finder looks for settings that are allowed and new.
type Finder struct {
	Region Region
	Random *rand.Rand
	// Tried reports whether any trial has the setting.
	Tried func(u []float64) bool
	// Known holds settings to move on from, where the allowed ones are too few to draw.
	Known [][]float64
}

// Untried finds at least one new setting, and about count, preferably within a width of the centre.
// If there is none, the error is ErrExhausted or ErrNoSetting.
func (f Finder) Untried(ctx context.Context, count int, width float64) ([][]float64, error) {
	listed, err := f.Region.Listed(ctx)
	if err != nil {
		return nil, err
	}
	c := &collector{Finder: f, wanted: count}
	exhaustive := true
	if listed != nil {
		c.addShuffled(listed)
	} else {
		exhaustive = c.search(ctx, width)
	}
	switch {
	case len(c.found) > 0:
		return c.found, nil
	case exhaustive && c.anyAllowed:
		return nil, ErrExhausted
	case exhaustive:
		return nil, errNoneAllowed
	case f.Region.hasRules():
		return nil, cmp.Or[error](ctx.Err(), errNoneFound)
	default:
		return nil, cmp.Or(ctx.Err(), ErrNoSetting)
	}
}

// A collector gathers the untried settings of one request.
type collector struct {
	Finder
	wanted     int
	found      [][]float64
	anyAllowed bool // it has met an allowed setting, tried or not
}

// add takes an allowed setting, and reports whether more are wanted.
func (c *collector) add(u []float64) bool {
	c.anyAllowed = true
	if !c.Tried(u) {
		c.found = append(c.found, u)
	}
	return c.wantsMore()
}

func (c *collector) wantsMore() bool { return len(c.found) < c.wanted }

func (c *collector) addShuffled(listed [][]float64) {
	for _, i := range c.Random.Perm(len(listed)) {
		if !c.add(listed[i]) {
			return
		}
	}
}

// search goes from the cheapest method to the dearest. If it finds nothing, it reports whether there is nothing.
func (c *collector) search(ctx context.Context, width float64) bool {
	region := c.Region
	small := region.Size() <= mostCombinations
	onlyDrawsHelp := !small && !region.hasRules()
	c.addDraws(width, onlyDrawsHelp)

	// Even draws that have found enough may have missed a whole branch of the conditions.
	mayMissBranch := region.hasConditions() && !region.Solver.Covers()
	if region.hasRules() && (c.wantsMore() || mayMissBranch) {
		for _, u := range region.Walker(c.Random).Scatter(c.Known, c.wanted-len(c.found)) {
			c.add(u)
		}
	}
	if len(c.found) > 0 {
		return false
	}
	if small {
		for u := range region.All() {
			if !c.add(u) {
				break
			}
		}
		return true
	}
	if region.isFinite() && region.enumerate(ctx, c.add) {
		return true
	}
	if region.isProvenEmpty() {
		return true
	}
	if region.hasRules() {
		c.addRare(ctx)
	}
	return false
}

// addDraws is rejection sampling. It gives up early if it has found some, or is not patient.
func (c *collector) addDraws(width float64, patient bool) {
	limit := mostDraws
	if c.Region.Solver != nil {
		limit = mostSolvedDraws
	}
	for draws := 0; c.wantsMore() && draws < limit; draws++ {
		if draws == narrowDraws*c.wanted {
			width = wholeWidth
		}
		if draws > quickDraws*c.wanted && (!patient || len(c.found) > 0) {
			return
		}
		u := c.Region.Draw(width, c.Random)
		if c.Region.Project(u, c.Random) {
			c.add(u)
		}
	}
}

// addRare spares no effort for one setting.
func (c *collector) addRare(ctx context.Context) {
	searching := func() bool { return len(c.found) == 0 && ctx.Err() == nil }
	walker := c.Region.Walker(c.Random)
	for i := 0; i < lastRepairs && searching(); i++ {
		draw := c.Region.Draw(wholeWidth, c.Random)
		if u := walker.repair(draw, lastEffort); u != nil {
			c.add(u)
		}
	}
	if searching() {
		const patient = true
		c.addDraws(wholeWidth, patient)
	}
}

// isProvenEmpty reports whether the ranges alone show that the rules allow nothing.
func (r Region) isProvenEmpty() bool {
	return r.judgesBoxes() && !r.Guides.Possible(r.wholeBox())
}
