package rpc

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// givenMetrics are the params that give metrics.
type givenMetrics struct {
	metrics object
	value   json.RawMessage
}

func (g *givenMetrics) members() []member {
	return []member{optional("metrics", anObject, &g.metrics), optional("value", aNumber, &g.value)}
}

func (g *givenMetrics) measurement() (service.Measurement, error) {
	metrics, err := g.metrics.metrics()
	if err != nil || g.value == nil {
		return service.Measurement{Metrics: metrics}, err
	}
	value, ok := parseMetric(g.value)
	if !ok {
		return service.Measurement{}, service.Usagef("value must be %s", aNumber)
	}
	return service.Measurement{Metrics: metrics, Value: &value}, nil
}

// A givenResult is the params that tell how a run has ended.
type givenResult struct {
	givenMetrics
	params          object
	failed, stopped bool
	reason          string
}

func (g *givenResult) members() []member {
	return append(g.givenMetrics.members(),
		optional("params", anObject, &g.params),
		optional("failed", aBoolean, &g.failed),
		optional("stopped", aBoolean, &g.stopped),
		optional("reason", aString, &g.reason),
	)
}

func (g *givenResult) result(session *service.Session) (bayesopt.Result, error) {
	switch {
	case g.failed && g.stopped:
		return bayesopt.Result{}, service.Usagef("give failed or stopped, and not both")
	case g.reason != "" && !g.failed && !g.stopped:
		return bayesopt.Result{}, service.Usagef("a reason needs failed or stopped")
	}
	measured, err := g.measurement()
	if err != nil {
		return bayesopt.Result{}, err
	}
	measured.Params = g.params
	measured.Cause = g.cause()
	return session.Result(measured)
}

// longestReason, in characters, keeps an exception that quotes a whole data set out of every listing.
const longestReason = 2000

// cause is nil for a run that went to its end.
func (g *givenResult) cause() error {
	reason := text.Clip(text.Redact(g.reason), longestReason)
	switch {
	case g.failed && reason != "":
		return errors.New(reason)
	case g.failed:
		return service.ErrMarkedFailed
	case g.stopped && reason != "":
		return fmt.Errorf("%w: %s", bayesopt.ErrStopped, reason)
	case g.stopped:
		return bayesopt.ErrStopped
	default:
		return nil
	}
}
