// Package document reads TOML, YAML, JSON and INI files that other tools own, in time that is
// linear in their size. Its errors never quote the file, which may hold a secret.
package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"lcp-configure/config/jsonc"
)

type table = map[string]any

// integer is a TOML integer as written.
type integer string

// Node is a part of a TOML, YAML or JSON document. A part that is absent or of another
// type reads as empty, so one odd value does not cost the rest of the file.
type Node struct{ value any }

// Get descends through tables.
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		members, _ := n.value.(table)
		n = Node{members[key]}
	}
	return n
}

// Exists reports whether anything is there.
func (n Node) Exists() bool { return n.value != nil }

// Text is a string or a boolean as written, or "".
func (n Node) Text() string {
	text, _ := n.value.(string)
	return text
}

// Scalar is like Text, and also reads an integer.
func (n Node) Scalar() string {
	if number, ok := n.value.(integer); ok {
		return string(number)
	}
	return n.Text()
}

// Items reads a single value as a list of one.
func (n Node) Items() (items []Node) {
	list, isList := n.value.([]any)
	if !isList && n.Exists() {
		return []Node{n}
	}
	for _, item := range list {
		items = append(items, Node{item})
	}
	return items
}

// Texts returns the items that are text.
func (n Node) Texts() (texts []string) {
	for _, item := range n.Items() {
		if item.Text() != "" {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

// Members goes through a table in the order of its keys.
func (n Node) Members() iter.Seq2[string, Node] {
	members, _ := n.value.(table)
	return func(yield func(string, Node) bool) {
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if !yield(key, Node{members[key]}) {
				return
			}
		}
	}
}

// ParseTOML builds on the parser alone. toml.Unmarshal is quadratic in a table's keys,
// and a lock has too many keys for a limit on them. Booleans are kept as text; floats and dates are dropped.
func ParseTOML(text string) (Node, error) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	root := table{}
	current := root
	for parser.NextExpression() {
		expression := parser.Expression()
		switch expression.Kind {
		case unstable.KeyValue:
			setTOML(current, expression)
		case unstable.Table:
			current = subtable(parentTable(root, expression))
		case unstable.ArrayTable:
			parent, key := parentTable(root, expression)
			list, _ := parent[key].([]any)
			current = table{}
			parent[key] = append(list, current)
		}
	}
	if parser.Error() == nil {
		return Node{root}, nil
	}
	if at, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok && len(at.Highlight) > 0 {
		return Node{}, fmt.Errorf("not valid TOML (line %d)", parser.Shape(parser.Range(at.Highlight)).Start.Line)
	}
	return Node{}, errors.New("not valid TOML")
}

// parentTable follows a dotted key up to its last part.
func parentTable(from table, expression *unstable.Node) (parent table, key string) {
	for parts := expression.Key(); parts.Next(); {
		key = string(parts.Node().Data)
		if !parts.IsLast() {
			from = subtable(from, key)
		}
	}
	return from, key
}

// subtable returns the table at a key, which in a list of tables is the last.
func subtable(parent table, key string) table {
	value := parent[key]
	if list, _ := value.([]any); len(list) > 0 {
		value = list[len(list)-1]
	}
	child, ok := value.(table)
	if !ok {
		child = table{}
		parent[key] = child
	}
	return child
}

func setTOML(in table, keyValue *unstable.Node) {
	parent, key := parentTable(in, keyValue)
	parent[key] = tomlValue(keyValue.Value())
}

func tomlValue(value *unstable.Node) any {
	switch value.Kind {
	case unstable.Array:
		list := []any{}
		for items := value.Children(); items.Next(); {
			list = append(list, tomlValue(items.Node()))
		}
		return list
	case unstable.InlineTable:
		members := table{}
		for items := value.Children(); items.Next(); {
			setTOML(members, items.Node())
		}
		return members
	case unstable.Integer:
		return integer(value.Data)
	case unstable.String, unstable.Bool:
		return string(value.Data)
	default:
		return nil
	}
}

// ParseJSON reads strict JSON.
func ParseJSON(text string) (root Node, err error) {
	if json.Unmarshal([]byte(text), &root.value) != nil {
		return Node{}, errors.New("not valid JSON")
	}
	return root, nil
}

// ParseJSONC reads JSON that may have comments and trailing commas.
func ParseJSONC(text string) (Node, error) {
	parsed, err := jsonc.Parse([]byte(text))
	if err != nil {
		return Node{}, errors.New("not valid JSON")
	}
	return ParseJSON(string(parsed.Root().JSON()))
}

// ParseYAML stops at the syntax tree, as decoding is quadratic in a mapping's keys.
// Aliases read as absent. Every scalar is kept as its text, so 3.10 is not 3.1.
func ParseYAML(text string) (Node, error) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return Node{}, errors.New("not valid YAML")
	}
	if len(document.Content) == 0 {
		return Node{}, nil
	}
	return Node{yamlValue(document.Content[0])}, nil
}

func yamlValue(value *yaml.Node) any {
	switch value.Kind {
	case yaml.SequenceNode:
		list := []any{}
		for _, item := range value.Content {
			list = append(list, yamlValue(item))
		}
		return list
	case yaml.MappingNode:
		members := table{}
		for pair := range slices.Chunk(value.Content, 2) {
			members[pair[0].Value] = yamlValue(pair[1])
		}
		return members
	case yaml.ScalarNode:
		// "# [win]" is a conda selector: the line holds on some systems only.
		if !strings.HasPrefix(strings.TrimLeft(value.LineComment, "# "), "[") {
			return value.Value
		}
	}
	return nil
}
