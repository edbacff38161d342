package service

import "github.com/tune/tune/bayesopt"

// asTold is a definition whose metrics are those that a person gives: with workloads, each one on each of them.
func asTold(d bayesopt.Definition) bayesopt.Definition {
	if len(d.Workloads) == 0 {
		return d
	}
	told := bayesopt.Definition{Params: d.Params, Rules: d.Rules, Metadata: d.Metadata}
	for _, name := range d.PerWorkload(d.Required()...) {
		told.Objectives = append(told.Objectives, bayesopt.Objective{Name: name})
	}
	return told
}
