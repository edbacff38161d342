package space

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A ListChoice is a parameter whose values are lists of E. Its methods are those of [Typed].
type ListChoice[E any] struct{ text Typed[string] }

// Lists is one of the given lists. Their items are numbers, text, bools, or lists again.
func Lists[E any](name string, values ...[]E) ListChoice[E] {
	spec := Spec{Name: name, Kind: ChoiceKind, Lists: true}
	for _, list := range values {
		spec.Values = append(spec.Values, valueOfList(list))
	}
	return ListChoice[E]{text: Typed[string]{spec: spec}}
}

// valueOfList takes nil for an empty list.
func valueOfList[E any](list []E) any {
	items := make([]any, len(list))
	for i, item := range list {
		items[i] = plain(item)
	}
	return listOf(items)
}

// Ordered tells that the lists are in order, and that neighbours behave alike.
func (p ListChoice[E]) Ordered(ordered bool) ListChoice[E] {
	p.text = p.text.Ordered(ordered)
	return p
}

// Default is the list in use today.
func (p ListChoice[E]) Default(list []E) ListChoice[E] {
	p.text.spec.Default = valueOfList(list)
	return p
}

// When makes the parameter active only where the condition holds.
func (p ListChoice[E]) When(condition func(Point) bool) ListChoice[E] {
	p.text = p.text.When(condition)
	return p
}

// Is returns the condition that the parameter is one of the lists.
func (p ListChoice[E]) Is(lists ...[]E) func(Point) bool {
	wanted := Lists(p.text.spec.Name, lists...).Spec().Values
	return func(point Point) bool { return slices.Contains(wanted, any(p.text.Of(point))) }
}

// Of returns a copy of the parameter's list in a point. It panics if the parameter is inactive there.
func (p ListChoice[E]) Of(point Point) []E {
	var list []E
	if err := json.Unmarshal([]byte(p.text.Of(point)), &list); err != nil {
		panic(fmt.Sprintf("bayesopt: the value of %s is no %T: %v", p.text.spec.Name, list, err))
	}
	return list
}

// Lookup returns the parameter's list in a point, and whether it is active there.
func (p ListChoice[E]) Lookup(point Point) ([]E, bool) {
	text, active := p.text.Lookup(point)
	var list []E
	if !active || json.Unmarshal([]byte(text), &list) != nil {
		return nil, false
	}
	return list, true
}

// Spec implements Param.
func (p ListChoice[E]) Spec() Spec { return p.text.Spec() }
