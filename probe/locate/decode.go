package locate

import (
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"
)

// Both decoders compare each key with every earlier one, so keys are first counted in linear time.
// Items of a list are not keys, and are limited only by the file's size.
const (
	maxTOMLKeys = 20_000
	maxYAMLKeys = 1_000
)

func readTOML[T any](s *search, path string) T { return decode[T](s, path, unmarshalTOML) }

func readYAML[T any](s *search, path string) T { return decode[T](s, path, unmarshalYAML) }

// decode reports unmarshal's error as it is, so that must not quote the file, which may hold a secret.
func decode[T any](s *search, path string, unmarshal func([]byte, any) error) T {
	var value, zero T
	text := s.text(path)
	if text == "" {
		return zero
	}
	if err := unmarshal([]byte(text), &value); err != nil {
		s.skip(path, err.Error())
		return zero
	}
	return value
}

func unmarshalTOML(data []byte, value any) error {
	var parser unstable.Parser
	parser.Reset(data)
	for keys := 0; parser.NextExpression(); {
		keys += countTOMLKeys(parser.Expression())
		if keys > maxTOMLKeys {
			return fmt.Errorf("more than %d keys", maxTOMLKeys)
		}
	}
	err := toml.Unmarshal(data, value)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return fmt.Errorf("not valid TOML of this kind (line %d)", line)
	}
	if err != nil {
		return errors.New("not valid TOML of this kind")
	}
	return nil
}

// countTOMLKeys counts each part of a dotted key, and each table or list inside a list.
func countTOMLKeys(node *unstable.Node) (keys int) {
	for children := node.Children(); children.Next(); {
		child := children.Node()
		nested := node.Kind == unstable.Array && (child.Kind == unstable.Array || child.Kind == unstable.InlineTable)
		if child.Kind == unstable.Key || nested {
			keys++
		}
		keys += countTOMLKeys(child)
	}
	return keys
}

var errInvalidYAML = errors.New("not valid YAML of this kind")

func unmarshalYAML(data []byte, value any) error {
	var document yaml.Node
	if yaml.Unmarshal(data, &document) != nil {
		return errInvalidYAML
	}
	switch keys, unique := countYAMLKeys(&document); {
	case keys > maxYAMLKeys:
		return fmt.Errorf("more than %d keys", maxYAMLKeys)
	case !unique || document.Decode(value) != nil:
		return errInvalidYAML
	}
	return nil
}

// countYAMLKeys counts aliases as keys. It also finds duplicates, for every pair of which the decoder would build a message.
func countYAMLKeys(node *yaml.Node) (keys int, unique bool) {
	if node.Kind == yaml.AliasNode {
		return 1, true
	}
	unique = true
	seen := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			keys++
			unique = unique && !seen[child.Value]
			seen[child.Value] = true
		}
		inner, innerUnique := countYAMLKeys(child)
		keys, unique = keys+inner, unique && innerUnique
	}
	return keys, unique
}
