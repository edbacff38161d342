package rpc

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/service"
)

// A method's result is encoded as JSON. It counts only if there is no error.
type method func(s *server, ctx context.Context, params object) (any, error)

var methods = map[string]method{
	"open":   (*server).open,
	"ask":    (*server).ask,
	"report": (*server).report,
	"tell":   (*server).tell,
	"close":  (*server).close,

	"checkpoint": (*server).checkpoint,

	"begin": (*server).begin,
	"next":  (*server).next,
	"end":   (*server).end,

	"simplify": (*server).simplify,

	"best":    (*server).best,
	"trials":  (*server).trials,
	"status":  (*server).status,
	"predict": (*server).predict,
	"page":    (*server).page,
	"add":     (*server).add,
	"import":  (*server).importFile,
	"copy":    (*server).copyStudy,

	"confirm":  (*server).confirm,
	"settle":   (*server).settle,
	"measured": (*server).measured,

	"optuna.open":    (*server).openOptuna,
	"optuna.tell":    (*server).tellOptuna,
	"optuna.suggest": (*server).suggestOptuna,
}

var methodNames = slices.Sorted(maps.Keys(methods))

type (
	opened struct {
		Study int `json:"study"`
	}
	asked struct {
		Trials []service.Task `json:"trials"`
	}
	reported struct {
		Stop bool `json:"stop"`
	}
	recorded struct {
		Failure string `json:"failure,omitempty"`
	}
	located struct {
		Path string `json:"path"`
	}
	done struct{}
)

func (s *server) open(ctx context.Context, params object) (any, error) {
	var document json.RawMessage
	configured := s.service
	err := params.read(
		required("config", anObject, &document),
		optional("keep_history", aBoolean, &configured.KeepHistory),
	)
	if err != nil {
		return nil, err
	}
	configured.Config = config.Document(document)
	session, err := configured.OpenSession(ctx)
	if err != nil {
		return nil, err
	}
	s.lastID++
	s.sessions[s.lastID] = session
	return opened{Study: s.lastID}, nil
}

// session reads the params of a method that takes an open study besides the given members.
func (s *server) session(params object, members ...member) (id int, session *service.Session, err error) {
	err = params.read(append([]member{required("study", anInteger, &id)}, members...)...)
	if err != nil {
		return 0, nil, err
	}
	session, isOpen := s.sessions[id]
	if !isOpen {
		return 0, nil, service.Usagef("there is no open study %d", id)
	}
	return id, session, nil
}

func (s *server) ask(ctx context.Context, params object) (any, error) {
	order := service.Order{Count: 1}
	_, session, err := s.session(params,
		optional("n", anInteger, &order.Count),
		optional("params", anObject, &order.Fixed),
		optional("same", "a name, or a list of names", (*names)(&order.Same)),
		optional("pending", aBoolean, &order.Pending),
	)
	if err != nil {
		return nil, err
	}
	tasks, err := session.Ask(ctx, order)
	return asked{Trials: tasks}, err
}

// names is a list of names, of which a single one may be given by itself.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	var single string
	if json.Unmarshal(data, &single) == nil {
		*n = names{single}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(n))
}

func (s *server) report(ctx context.Context, params object) (any, error) {
	var trial int
	var step float64
	var given givenMetrics
	_, session, err := s.session(params, append(given.members(),
		required("trial", anInteger, &trial),
		required("step", aNumber, &step),
	)...)
	if err != nil {
		return nil, err
	}
	measured, err := given.measurement()
	if err != nil {
		return nil, err
	}
	stop, err := session.Report(ctx, trial, step, measured)
	return reported{Stop: stop}, err
}

func (s *server) tell(ctx context.Context, params object) (any, error) {
	var trial int
	var told service.Telling
	var given givenResult
	_, session, err := s.session(params, append(given.members(),
		required("trial", anInteger, &trial),
		optional("amend", aBoolean, &told.Amend),
		optional("exclude", aBoolean, &told.Excluded),
	)...)
	if err != nil {
		return nil, err
	}
	told.Result, err = given.result(session)
	if err != nil {
		return nil, err
	}
	if err := session.Tell(ctx, trial, told); err != nil {
		return nil, err
	}
	var answer recorded
	if told.Result.Err == nil && len(told.Result.Metrics) > 0 { // the client takes it for a success
		answer.Failure = session.Failure(trial)
	}
	return answer, nil
}

func (s *server) checkpoint(_ context.Context, params object) (any, error) {
	var trial int
	_, session, err := s.session(params, required("trial", anInteger, &trial))
	if err != nil {
		return nil, err
	}
	path, err := session.Checkpoint(trial)
	return located{Path: path}, err
}

func (s *server) close(ctx context.Context, params object) (any, error) {
	id, session, err := s.session(params)
	if err != nil {
		return nil, err
	}
	s.stopFresh(id)
	delete(s.sessions, id)
	return done{}, session.Close(ctx)
}
