package launch

import (
	"context"
	"os"
	"time"
)

// Slurm is the Launcher that has srun start a supervisor on a node. Only that supervisor's last message, never
// srun's status, says that a job is complete.
type Slurm struct {
	// Options are the user's options of srun, which have passed CheckSlurm.
	Options []string
}

const (
	// slurmPatience is how long a job is submitted again while Slurm's errors are of a kind that passes.
	slurmPatience = 30 * time.Minute
	// The pause between two submissions doubles from the first to the longest.
	firstPause   = 500 * time.Millisecond
	longestPause = 30 * time.Second
)

// Run submits the job, and does so again while Slurm refuses it for a reason that passes.
func (cluster Slurm) Run(ctx context.Context, j Job, outputs Outputs) Ending {
	giveUp := time.Now().Add(slurmPatience)
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, longestPause) {
		attempt := cluster.submit(ctx, j, outputs)
		if !attempt.mayPass() || time.Now().After(giveUp) {
			return attempt.judge()
		}
		if pause == firstPause && j.Note != nil {
			j.Note("Slurm cannot take a trial now, so tune keeps trying: " + attempt.said())
		}
		wait(ctx.Done(), pause)
	}
	return endedByRequest
}

// submit runs srun once, with the job's share of tune's allocation if there is one.
func (cluster Slurm) submit(ctx context.Context, j Job, outputs Outputs) submission {
	// Labels and a terminal would only break up the frames.
	options := parseOptions(cluster.Options).without("label", "unbuffered")
	id := os.Getenv("SLURM_JOB_ID")
	if id == "" || options.has("jobid") {
		p := placement{words: append([]string{"--exact"}, options.words()...)}
		return p.submit(ctx, j, outputs)
	}
	unplaced := func(err error) submission { return submission{stopped: ctx.Err() != nil, messages: err.Error()} }
	a, err := currentAllocation(ctx, id)
	if err != nil {
		return unplaced(err)
	}
	p, err := a.place(ctx, options, max(j.Parallel, 1))
	if err != nil {
		return unplaced(err)
	}
	defer a.giveBack(p.gpus)
	s := p.submit(ctx, j, outputs)
	if s.mentions(timeLimit) {
		_, err := readAllocation(ctx, id)
		s.allocationEnded = err != nil || !options.has("time")
	}
	return s
}
