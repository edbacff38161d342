package config

import (
	"bytes"
	"encoding/json"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// A Document is a configuration in memory: the keys of config.yaml, as JSON or YAML. No flag, variable or file has
// a say in it. Without a storage, its study lives in memory. Its paths start at the working directory.
type Document []byte

// documentName stands for a Document in errors, as a path does for a file.
const documentName = "config"

// Locate reads only where the study is kept.
func (d Document) Locate() (*Campaign, error) { return d.load(placeKeys) }

// Load reads the whole campaign. Params is empty if the document defines no study.
func (d Document) Load() (*Campaign, error) {
	c, err := d.load(keys)
	if err != nil || c.Params == nil {
		return c, err
	}
	if err := c.complete(); err != nil {
		return nil, err
	}
	return c, nil
}

func (d Document) load(wanted []key[Campaign]) (*Campaign, error) {
	entries, err := d.entries()
	if err != nil {
		return nil, err
	}
	c := newCampaign("")
	c.given = givenIn(entries)
	if err := readGiven(wanted, c, c.given); err != nil {
		return nil, err
	}
	if err := c.place(); err != nil {
		return nil, err
	}
	return c, nil
}

// entries reads JSON by its own rules. The YAML library refuses some of it, such as the escape "\ud83d\ude00".
func (d Document) entries() ([]entry, error) {
	if err := checkSize(documentName, d); err != nil {
		return nil, err
	}
	if !json.Valid(d) {
		return parseYAML(documentName, d)
	}
	decoder := json.NewDecoder(bytes.NewReader(d))
	decoder.UseNumber()
	return field{node: nextNode(decoder), source: documentName}.entries(names(keys))
}

// nextNode turns the next value of valid JSON into a node. Keys keep their order, and numbers their spelling.
func nextNode(decoder *json.Decoder) *yaml.Node {
	token, _ := decoder.Token() // the JSON is valid
	switch token := token.(type) {
	case json.Delim:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		if token == '{' {
			node.Kind = yaml.MappingNode // whose content is its keys and values in turn
		}
		for decoder.More() {
			node.Content = append(node.Content, nextNode(decoder))
		}
		_, _ = decoder.Token() // the closing bracket
		return node
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: token}
	case json.Number:
		return scalar(token.String())
	case bool:
		return scalar(strconv.FormatBool(token))
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag, Value: "null"}
	}
}
