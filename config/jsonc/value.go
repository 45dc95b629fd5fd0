package jsonc

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"
)

// Kind is the type of a value, worded for messages.
type Kind string

// The kinds of JSON value.
const (
	Null    Kind = "null"
	Boolean Kind = "true or false"
	Number  Kind = "a number"
	String  Kind = "text"
	Array   Kind = "a list"
	Object  Kind = "an object"
)

var kinds = map[hujson.Kind]Kind{'n': Null, 't': Boolean, 'f': Boolean, '0': Number, '"': String, '[': Array, '{': Object}

// Value is part of a Document as it was when the Value was taken.
type Value struct {
	text []byte
	node *hujson.Value
}

// Member is a key of an object with its value.
type Member struct {
	Name  string
	Value Value
	key   Value
}

// Position is where the member's key starts.
func (m Member) Position() Position { return m.key.Position() }

// Kind is the value's type.
func (v Value) Kind() Kind { return kinds[v.node.Value.Kind()] }

// Position is where the value starts.
func (v Value) Position() Position { return positionAt(v.text, v.node.StartOffset) }

// Members lists an object's members in order, duplicates included.
func (v Value) Members() []Member {
	object, isObject := v.node.Value.(*hujson.Object)
	if !isObject {
		return nil
	}
	members := make([]Member, len(object.Members))
	for i := range object.Members {
		key := Value{v.text, &object.Members[i].Name}
		members[i] = Member{Name: key.String(), Value: Value{v.text, &object.Members[i].Value}, key: key}
	}
	return members
}

// Get returns an object's member. Of duplicates the last wins, as it does in
// Go, Python and JavaScript.
func (v Value) Get(name string) (Value, bool) {
	for _, member := range slices.Backward(v.Members()) {
		if member.Name == name {
			return member.Value, true
		}
	}
	return Value{}, false
}

// Elements lists an array's values.
func (v Value) Elements() []Value {
	array, isArray := v.node.Value.(*hujson.Array)
	if !isArray {
		return nil
	}
	elements := make([]Value, len(array.Elements))
	for i := range array.Elements {
		elements[i] = Value{v.text, &array.Elements[i]}
	}
	return elements
}

// String returns a string's content, and any other value as JSON.
func (v Value) String() string {
	if literal, isLiteral := v.node.Value.(hujson.Literal); isLiteral {
		return literal.String()
	}
	return string(v.JSON())
}

// JSON returns the value as compact, strict JSON.
func (v Value) JSON() json.RawMessage {
	node := v.node.Clone()
	node.Minimize()
	return node.Pack()
}

// Decode stores the value in target, as json.Unmarshal does.
func (v Value) Decode(target any) error { return json.Unmarshal(v.JSON(), target) }

// Equal reports whether the value means the same as other's JSON encoding.
func (v Value) Equal(other any) bool {
	encoded, err := json.Marshal(other)
	var mine, theirs any
	return err == nil && v.Decode(&mine) == nil && json.Unmarshal(encoded, &theirs) == nil && reflect.DeepEqual(mine, theirs)
}

// MarshalJSON lets a Value be given to Set and Equal.
func (v Value) MarshalJSON() ([]byte, error) { return v.JSON(), nil }

func (v Value) source() []byte { return v.text[v.node.StartOffset:v.node.EndOffset] }
