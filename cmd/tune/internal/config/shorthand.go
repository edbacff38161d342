package config

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	lastModifier = regexp.MustCompile(`:(log|ordered|unordered|step=[^:]*|factor=[^:]*|default=[^:]*)$`)
	rangeEnds    = regexp.MustCompile(`^([-+.\d][^,/]*?)\s*\.\.\s*([-+.\d][^,/]*)$`)
	// mistypedRange matches 1-8, 1:8 and 0,1..0,5, which would otherwise be choices.
	mistypedRange = regexp.MustCompile(`^[\d.]+[-:][\d.:]+$|\d\.\.|^\.\.\d`)
	// bracketed matches [1,8] and (64,),(64,64), which may be meant as a range or as lists.
	bracketed = regexp.MustCompile(`^[\[(].*[\])]$`)
	// plainWhole matches 8, and with units 64MB and 1h30m, but not 1e3.
	plainWhole = regexp.MustCompile(`^[-+]?\d+( ?\pL+(\d+\pL+)*)?$`)
)

// A mappingNode is a mapping while it is being made.
type mappingNode struct{ *yaml.Node }

func newMapping() mappingNode { return mappingNode{Node: &yaml.Node{Kind: yaml.MappingNode}} }

func (m mappingNode) add(key string, value *yaml.Node) {
	m.Content = append(m.Content, scalar(key), value)
}
func (m mappingNode) addText(key, value string) { m.add(key, scalar(value)) }

// shorthand turns the arguments of -p into the mapping that config.yaml would have.
func shorthand(arguments []string) (*yaml.Node, error) {
	params := newMapping()
	for _, argument := range arguments {
		name, values, _ := strings.Cut(argument, "=")
		name = strings.TrimSpace(name)
		body := newMapping()
		values = cutModifiers(body, strings.TrimSpace(values))
		if err := addValues(body, name, values); err != nil {
			return nil, &Error{Place: "-p " + argument, Err: err}
		}
		params.add(name, body.Node)
	}
	return params.Node, nil
}

// cutModifiers adds a key for each modifier at the end of the values, such as :log, and returns the rest.
func cutModifiers(body mappingNode, values string) string {
	for {
		match := lastModifier.FindStringSubmatch(values)
		if match == nil {
			return values
		}
		values = strings.TrimSuffix(values, match[0])
		key, value, hasValue := strings.Cut(match[1], "=")
		switch {
		case hasValue:
			body.addText(key, value)
		case key == "unordered":
			body.addText("ordered", "false")
		default:
			body.addText(key, "true")
		}
	}
}

// addValues adds the keys for a range or a list. name is for the examples in an error.
func addValues(body mappingNode, name, values string) error {
	ends := rangeEnds.FindStringSubmatch(values)
	lists, areLists := severalLists(values)
	switch {
	case areLists:
		body.addText("type", "choice")
		body.add("values", lists)
	case bracketed.MatchString(values):
		return fmt.Errorf("write a range as in %s=1..8, and two or more lists in square brackets, as in "+
			"'%[1]s=[64],[64,64]'; a single list needs values: [[64, 64]] in %[2]s", name, DefaultFile)
	case isMistyped(values, ends):
		return fmt.Errorf("write a range or a list, "+
			"as in %s=1..8, %[1]s=0.0..1:step=0.1, %[1]s=1e-5..0.1:log or %[1]s=a,b:default=a", name)
	case ends != nil:
		return addRange(body, name, ends[1], ends[2])
	case values == "bool" || values == "true,false" || values == "false,true":
		body.addText("type", "bool")
	default:
		body.addText("type", "choice")
		body.add("values", sequence(trimmedItems(values)))
	}
	return nil
}

// severalLists reads values such as [64],[64,64]. One list alone is more likely a mistyped range.
func severalLists(values string) (*yaml.Node, bool) {
	var document yaml.Node
	isBracketed := strings.HasPrefix(values, "[") && strings.HasSuffix(values, "]")
	if !isBracketed || yaml.Unmarshal([]byte("["+values+"]"), &document) != nil {
		return nil, false
	}
	lists := document.Content[0]
	return lists, lists.Kind == yaml.SequenceNode && len(lists.Content) > 1
}

// isMistyped reports whether values are neither a range nor a list. ends is their match of rangeEnds.
func isMistyped(values string, ends []string) bool {
	switch {
	case values == "" || strings.Contains(values, "..."):
		return true
	case ends != nil:
		return strings.Contains(ends[2], ":") // an unknown modifier
	default:
		return mistypedRange.MatchString(values)
	}
}

func addRange(body mappingNode, name, low, high string) error {
	if low == "0" && high == "1" {
		return fmt.Errorf("0..1 is ambiguous: "+
			"write %s=0.0..1.0 for any number between, or %[1]s=0,1 for just the two", name)
	}
	kind := "float"
	if plainWhole.MatchString(low) && plainWhole.MatchString(high) {
		kind = "int"
	}
	body.addText("type", kind)
	body.addText("min", low)
	body.addText("max", high)
	return nil
}
