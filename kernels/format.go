package kernels

import (
	"fmt"
	"slices"
	"strings"
)

func (n *node) String() string {
	if n == nil {
		return "<nil>"
	}
	switch n.kind {
	case KindSum:
		return n.joined(" + ")
	case KindProduct:
		return n.joined(" × ", KindSum)
	case KindPower:
		return fmt.Sprintf("%s^%g", n.parts[0].bracketed(KindSum, KindProduct, KindPower), n.exponent)
	case KindOn, KindUnordered:
		return fmt.Sprintf("%s(%v, %v)", n.kind, n.parts[0], n.inputs)
	default:
		return n.label() + "(" + strings.Join(n.arguments(), ", ") + ")"
	}
}

// label is what formulas and errors call the term.
func (n *node) label() string {
	if n.kind == KindCustom {
		return n.name
	}
	if closed, ok := closedMaterns[n.nu]; ok {
		return closed.name
	}
	return string(n.kind)
}

// arguments writes what a term without parts has between its brackets.
func (n *node) arguments() []string {
	var words []string
	if _, named := closedMaterns[n.nu]; n.kind == KindMatern && !named {
		words = append(words, fmt.Sprintf("nu=%g", n.nu))
	}
	for _, h := range n.hypers {
		if len(h.Values) > 0 {
			words = append(words, h.String())
		}
	}
	return words
}

// joined writes the parts with a symbol between them. looser lists the operations that bind less tightly.
func (n *node) joined(symbol string, looser ...Kind) string {
	words := make([]string, len(n.parts))
	for i, part := range n.parts {
		words[i] = part.bracketed(looser...)
	}
	return strings.Join(words, symbol)
}

// bracketed writes the term, in brackets if it is one of the operations that bind less tightly.
func (n *node) bracketed(looser ...Kind) string {
	if n != nil && slices.Contains(looser, n.kind) {
		return "(" + n.String() + ")"
	}
	return n.String()
}
