package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A createdObject is an object that Set had to create.
type createdObject struct {
	path   []string
	before []byte // for the root: the text that held no value
}

// Set stores value, encoded as encoding/json would, at a path of keys. Missing
// parents are created, and new text copies its neighbours' layout. Setting what
// is already there changes nothing.
func (d *Document) Set(value any, path ...string) error {
	if len(path) == 0 {
		return errors.New("no key to set")
	}
	if old, found := d.Get(path...); found {
		return d.replace(old, value, path)
	}
	parent, err := d.object(path[:len(path)-1])
	if err != nil {
		return err
	}
	return d.add(parent, &path[len(path)-1], value)
}

// object returns the object at path, creating it if need be.
func (d *Document) object(path []string) (Value, error) {
	var err error
	if d.blank {
		d.created = append(d.created, createdObject{before: d.text})
		newline, opening := d.newline(), ""
		if lineStart(d.text, len(d.text)) < len(d.text) {
			opening = newline
		}
		err = d.splice(splice{len(d.text), len(d.text), opening + "{}" + newline})
	}
	if _, found := d.Get(path...); !found && err == nil {
		if err = d.Set(struct{}{}, path...); err == nil {
			d.created = append(d.created, createdObject{path: slices.Clone(path)})
		}
	}
	if err != nil {
		return Value{}, err
	}
	object, _ := d.Get(path...)
	if object.Kind() != Object {
		return Value{}, syntaxError(d.text, object.node.StartOffset, "this should be an object, not %s", object.Kind())
	}
	return object, nil
}

func (d *Document) replace(old Value, value any, path []string) error {
	if old.Equal(value) {
		return nil
	}
	flat, err := layout{}.encode(value)
	if err != nil {
		return err
	}
	wanted, err := Parse([]byte(flat))
	if err != nil {
		return err
	}
	if _, commented := firstComment(old.source()); commented && old.Kind() == Array && wanted.Root().Kind() == Array {
		return d.replaceElements(wanted.Root().Elements(), path)
	}
	style := d.layoutAt(old.node.StartOffset)
	if !bytes.ContainsAny(old.source(), "\r\n") {
		style = layout{}
	}
	text, err := style.encode(value)
	if err != nil {
		return err
	}
	return d.splice(splice{old.node.StartOffset, old.node.EndOffset, text})
}

// Delete removes the key at path with all its duplicates; comments around it
// stay. Parents go too if this Document's Set created them and they are empty
// again. A key that is not there is no error.
func (d *Document) Delete(path ...string) error {
	if err := d.keepLast(0, path); err != nil || len(path) == 0 {
		return err
	}
	parentPath := path[:len(path)-1]
	i := slices.IndexFunc(d.created, func(g createdObject) bool { return slices.Equal(g.path, parentPath) })
	if parent, found := d.Get(parentPath...); i < 0 || !found || len(parent.Members()) > 0 {
		return nil
	}
	before := d.created[i].before
	d.created = slices.Delete(d.created, i, i+1)
	if len(parentPath) == 0 {
		return d.load(before)
	}
	return d.Delete(parentPath...)
}

// DropDuplicates removes all but the last occurrence of the key at path.
func (d *Document) DropDuplicates(path ...string) error { return d.keepLast(1, path) }

func (d *Document) keepLast(count int, path []string) error {
	for {
		parent, indexes := d.occurrences(path)
		if len(indexes) <= count {
			return nil
		}
		if err := d.splice(d.removal(parent, items(parent), indexes[0])...); err != nil {
			return err
		}
	}
}

// Rename gives the key at path, and its duplicates, a name that is not in use.
func (d *Document) Rename(name string, path ...string) error {
	parent, indexes := d.occurrences(path)
	if len(indexes) == 0 {
		return fmt.Errorf("there is no key %q", strings.Join(path, "."))
	}
	if _, taken := parent.Get(name); taken {
		return fmt.Errorf("there is already a key %q", name)
	}
	var splices []splice
	members := parent.Members()
	for _, i := range indexes {
		splices = append(splices, splice{members[i].key.node.StartOffset, members[i].key.node.EndOffset, quote(name)})
	}
	return d.splice(splices...)
}

func (d *Document) occurrences(path []string) (parent Value, indexes []int) {
	if len(path) == 0 {
		return Value{}, nil
	}
	parent, found := d.Get(path[:len(path)-1]...)
	if !found {
		return Value{}, nil
	}
	for i, member := range parent.Members() {
		if member.Name == path[len(path)-1] {
			indexes = append(indexes, i)
		}
	}
	return parent, indexes
}
