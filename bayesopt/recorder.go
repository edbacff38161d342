package bayesopt

import (
	"context"
	"maps"
	"sync"
)

type recorderKey struct{}

// A curveRecorder gathers the learning curves of one run of Optimize. They are stored with its result.
type curveRecorder struct {
	study  *Study
	judged bool // false if the run may not be stopped

	mu         sync.Mutex
	trial      Trial // with the curves so far
	resumption resumption
	verdict    error
	// atVerdict has the curves as they were then. A run may go on, or be finished before it is told.
	atVerdict map[string]Curve
	ended     bool
}

func (r *curveRecorder) report(ctx context.Context, step progress) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return r.verdict
	}
	grown := r.resumption.extend(r.study.schema, &r.trial, step)
	r.resumption.noteHeadway(ctx, r.study, r.trial)
	if r.judged && r.verdict == nil && len(grown) > 0 {
		if r.verdict = r.study.judge(r.trial, grown); r.verdict != nil {
			r.atVerdict = cloneCurves(r.trial.Curves)
		}
	}
	return r.verdict
}

// record makes a run, and returns its result and its curves. A metric that came only once has no curve.
// A run that heeded a verdict gets that as its error, and the last values of its curves as its metrics. Its curves end
// at the verdict, as how far it got after that depends on timing.
func (r *curveRecorder) record(ctx context.Context, evaluate Evaluator, run Run) (Result, map[string]Curve) {
	curves := map[string]Curve{}
	r.trial.Curves = curves
	result := evaluate(context.WithValue(ctx, recorderKey{}, r), run)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	isStopped := r.verdict != nil && result.Err != nil
	if isStopped {
		maps.Copy(curves, r.atVerdict)
	}
	maps.DeleteFunc(curves, func(_ string, curve Curve) bool { return curve.Length() <= 1 })
	if isStopped {
		result.Err = r.verdict
		result.Metrics = merged(lastValues(curves), result.Metrics)
	}
	return result, curves
}

func lastValues(curves map[string]Curve) Metrics {
	last := Metrics{}
	for name, curve := range curves {
		if n := len(curve.Values); n > 0 {
			last[name] = curve.Values[n-1]
		}
	}
	return last
}
