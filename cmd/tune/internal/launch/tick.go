package launch

import (
	"encoding/json"
	"io"
	"time"
)

// UsageOutput stands for a step in a call of Outputs, for a job with Ticks. Each write to it is what the command has
// used so far, as a JSON object of Measured metrics.
const UsageOutput = "usage"

// tickShare bounds the part of a command's time that the last tick lacks. So a run of a week has under 1,500 ticks.
const tickShare = 100

// A ticker tells what a command has used so far, so that this is known if the job's ending never comes.
type ticker struct {
	to   io.Writer // nil if nobody asks
	next time.Duration
}

func (t *ticker) tick(p process, running time.Duration) {
	if t.to == nil || running < t.next {
		return
	}
	t.next = running + running/tickShare
	usage := map[string]float64{WallTime: running.Seconds(), CPUTime: p.treeCPUTime().Seconds()}
	body, _ := json.Marshal(usage) // both are finite
	_, _ = t.to.Write(body)
}
