package jsonc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEditsFollowTheFilesStyle(t *testing.T) {
	t.Parallel()
	set := func(value any, path ...string) func(*Document) error {
		return func(d *Document) error { return d.Set(value, path...) }
	}
	remove := func(d *Document) error { return d.Delete("a") }
	for _, c := range []struct {
		before string
		edit   func(*Document) error
		after  string
	}{
		{"", set("a&b", "x", "y"), "{\n  \"x\": {\n    \"y\": \"a&b\"\n  }\n}\n"},
		{"{\r\n\t\"a\": 1 // c\r\n}", set([]int{2}, "b"), "{\r\n\t\"a\": 1, // c\r\n\t\"b\": [\r\n\t\t2\r\n\t]\r\n}"},
		{`{"a": 1}`, set([]int{2, 3}, "b"), `{"a": 1, "b": [2, 3]}`},
		{"{\n    \"a\": {},\n}", set(1, "a", "b"), "{\n    \"a\": {\n        \"b\": 1\n    },\n}"},
		{`{"a": 1, "a": 2}`, set(3, "a"), `{"a": 1, "a": 3}`},
		{`{"a": 3e1}`, set(30, "a"), `{"a": 3e1}`},
		{"{\n \"a\": [1]\n}", set([]int{1, 2}, "a"), "{\n \"a\": [1, 2]\n}"},
		{"{\"a\": [\n 1, // one\n 2 // two\n]}", set([]int{1, 3}, "a"), "{\"a\": [\n 1, // one\n // two\n 3\n]}"},
		{"{\"a\": [\n 2 // two\n]}", set([]int{1, 2}, "a"), "{\"a\": [\n 1,\n 2 // two\n]}"},
		{`{"a": 1, "b": 2, "a": 3}`, remove, `{"b": 2}`},
		{"{\n  // above\n  \"a\": 1, // beside\n  \"b\": 2\n}", remove, "{\n  // above\n  // beside\n  \"b\": 2\n}"},
		{"{\"b\": 2, // c\n\"a\": 1}", remove, "{\"b\": 2 // c\n}"},
		{`{"a" /* c */ : 1}`, func(d *Document) error { return d.Rename("b", "a") }, `{"b" /* c */ : 1}`},
	} {
		doc := mustParse(t, c.before)
		if err := c.edit(doc); err != nil || string(doc.Bytes()) != c.after {
			t.Errorf("%q became %q (%v), want %q", c.before, doc.Bytes(), err, c.after)
		}
	}
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	t.Parallel()
	const text = `{"a": [1], "b": 2}`
	doc := mustParse(t, text)
	for i, err := range []error{doc.Set(1, "a", "x"), doc.Set(1), doc.Rename("b", "a"), doc.Rename("c", "missing"), doc.Set(func() {}, "c")} {
		if err == nil {
			t.Errorf("edit %d was accepted", i)
		}
	}
	if string(doc.Bytes()) != text {
		t.Errorf("the text became %q", doc.Bytes())
	}
}

// messy writes objects with spacing and numbered comments between any two tokens.
type messy struct {
	*rand.Rand
	comments []string
}

func (m *messy) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *messy) gap() string {
	gap := m.pick("", "", " ", "\n", "\n  ", "\r\n\t", " \n\n ")
	if m.IntN(5) == 0 {
		m.comments = append(m.comments, fmt.Sprintf("note%d,}", len(m.comments)))
		gap += fmt.Sprintf(m.pick("/*%s*/", "//%s\n", "//%s \r\n"), m.comments[len(m.comments)-1]) + m.gap()
	}
	return gap
}

func (m *messy) object(extra string) string {
	var members []string
	for i := range m.IntN(4) {
		members = append(members, fmt.Sprintf(`%s"k%d":%s%s`, m.gap(), i, m.pick(" 1", `"//"`, "[1,\n2,]"), m.gap()))
	}
	if extra != "" {
		members = slices.Insert(members, m.IntN(len(members)+1), m.gap()+extra)
	}
	if len(members) > 0 && m.IntN(4) == 0 {
		members = append(members, "")
	}
	return "{" + strings.Join(members, ",") + m.gap() + "}"
}

func TestRandomEditsKeepEverythingElse(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2000) {
		m := &messy{Rand: rand.New(rand.NewPCG(seed, 1))}
		text := m.gap() + m.object(`"inner": `+m.object("")) + m.gap()
		raw := string([]Encoding{UTF8, UTF8BOM, UTF16LE}[m.IntN(3)].encode([]byte(text)))
		parent := [][]string{nil, {"inner"}}[m.IntN(2)]
		path, value := append(slices.Clone(parent), "new"), map[string][]string{"args": {"serve"}}

		doc := mustParse(t, raw)
		err := doc.Set(value, path...)
		doc = mustParse(t, string(doc.Bytes())) // as another process would
		if got, found := doc.Get(path...); err != nil || !found || !got.Equal(value) {
			t.Fatalf("seed %d: Set on %q gave %q, %v", seed, text, doc.text, err)
		}
		if err := doc.Delete(path...); err != nil || string(doc.Bytes()) != raw {
			t.Fatalf("seed %d: Set and Delete turned %q into %q, %v", seed, text, doc.text, err)
		}

		var want map[string]any
		object, _ := doc.Get(parent...)
		name := m.pick("k0", "k1", "k2")
		if err := object.Decode(&want); err != nil {
			t.Fatal(err)
		}
		delete(want, name)
		err = doc.Delete(append(parent, name)...)
		lost := slices.ContainsFunc(m.comments, func(c string) bool { return !strings.Contains(string(doc.text), c) })
		if object, _ = doc.Get(parent...); err != nil || lost || !object.Equal(want) {
			t.Fatalf("seed %d: deleting %s turned %q into %q, %v", seed, name, text, doc.text, err)
		}
	}
}
