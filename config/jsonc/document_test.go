package jsonc

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return doc
}

func TestEncodingsAndLineEndsParseAlike(t *testing.T) {
	t.Parallel()
	const clean = `{"a": ["é😀", "//x"]}`
	for name, raw := range map[string]string{
		"mark":               string(UTF8BOM.encode([]byte(clean))),
		"UTF-16":             string(UTF16LE.encode([]byte(clean))),
		"big-endian":         string(UTF16BE.encode([]byte(clean))),
		"comments":           "/* [ */{\r\n\"a\": [\"é😀\", // \"\r\n\"//x\",],}// end",
		"carriage returns":   "// first\r" + clean + "\r",
		"earlier duplicates": `{"a": 1, ` + clean[1:],
	} {
		doc := mustParse(t, raw)
		if !doc.Root().Equal(mustParse(t, clean).Root()) || string(doc.Bytes()) != raw {
			t.Errorf("%s: read as %s, saved as %q", name, doc.Root(), doc.Bytes())
		}
	}
	for _, blank := range []string{"", " \n", "// nothing", "\xef\xbb\xbf", "\xff\xfe"} {
		if doc := mustParse(t, blank); doc.Root().String() != "{}" || string(doc.Bytes()) != blank {
			t.Errorf("%q: read as %s, saved as %q", blank, doc.Root(), doc.Bytes())
		}
	}
}

func TestSyntaxErrorsNameTheCause(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"{\r\n \"é\": \"C:\\Users\\me\"\r\n}": "line 2, column 7: a single backslash",
		`{"a": "C:\\env\"}`:                   "line 1, column 7: a single backslash",
		`{“a”: 1}`:                            "line 1, column 2: curly quotes",
		`{"a": "b”}`:                          "line 1, column 7: curly quotes",
		`{"a”: "b"}`:                          "curly quotes",
		`{'a': 1}`:                            "line 1, column 2: single quotes",
		"{\n \"a\": 1\n \"b\": 2\n}":          "line 2, column 8: a comma is missing",
		`{"a": ["x" "y"]}`:                    "line 1, column 11: a comma is missing",
		"{\n \"a\": 1\n":                      "line 2, column 8: a closing } is missing for the bracket opened on line 1",
		"{\n\"a\": [1}":                       "line 2, column 8: a closing ] is missing for the bracket opened on line 2",
		`{"a": ["x", "b": 1}`:                 "a closing ] is missing",
		"{\"a\": \"x,\n\"b\": 1}":             "line 1, column 7: the closing quote",
		`{"a" 1}`:                             "a colon is missing",
		`{"a": }`:                             "a value is missing",
		`{"a": 1,, "b": 2}`:                   "one comma too many",
		`{a: 1}`:                              "line 1, column 2: a key in double quotes",
		`{"a": True}`:                         "line 1, column 7: this is not a JSON value",
		`{"a": 1}}`:                           "line 1, column 9: there is text outside",
		"```json\n{}\n```":                    "line 1, column 1: a Markdown fence",
		"# note\n{}":                          "line 1, column 1: # does not start a comment",
		"/* open\n{}":                         "line 1, column 1: this comment is never closed",
		"{\u00a0\"a\": 1}":                    "invisible character (U+00A0)",
		"{\"a\": 1\u00a0}":                    "invisible character (U+00A0)",
		"{\n<<<<<<< HEAD\n}":                  "line 2, column 1: the file holds an unresolved merge conflict",
		"{\"a\": \"caf\xe9\"}":                "line 1, column 11: this character is not valid UTF-8",
		"\xff\xfe{\x00\x00\xd8}\x00":          "not valid UTF-16",
		"{\x00}\x00":                          "zero bytes",
		strings.Repeat("[", 1<<20):            "line 1, column 65: values are nested more than 64",
	} {
		_, err := Parse([]byte(text))
		if _, ok := errors.AsType[*SyntaxError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.40q) = %v, want %q", text, err, want)
		}
	}
	mustParse(t, strings.Repeat("[", MaxDepth)+strings.Repeat("]", MaxDepth))
}

func TestMakeStrictKeepsComments(t *testing.T) {
	t.Parallel()
	doc := mustParse(t, string(UTF16LE.encode([]byte("{\r\n\t\"a\": [\",]\",], // why\r\n}"))))
	if err := doc.MakeStrict(); err != nil {
		t.Fatal(err)
	}
	if got, want := string(doc.Bytes()), "{\r\n\t\"a\": [\",]\"] // why\r\n}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSalvage(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{'a': True, b: [x, "y" “z”] "c": 1.5`:    `{"a":true,"b":["x","y","z"]}`,
		`{"a": "C:\Users\me", "b": "C:\new\bin"`:  `{"a":"C:\\Users\\me","b":"C:\\new\\bin"}`,
		`{"note": "two\nlines", "a": ["x", "y"}`:  `{"note":"two\nlines","a":["x","y"]}`,
		`{"a": ["x", "b": {"c": [1]}, "d": null,`: `{"a":["x"],"b":{"c":[1]},"d":null}`,
		`{"a": "whole", "b": "/cut/of`:            `{"a":"whole"}`,
		`{"a": ["x", "y"`:                         `{}`,
		`{"a": [, "b": 1}`:                        `{"b":1}`,
		"{a: /usr/bin/python,\n b: env/bin/x}":    `{}`,
		"{\"a\": \"x,\n\"b\": 2}":                 `{"b":2}`,
		"a:\n  - x\n":                             `{}`,
	} {
		if got := Salvage([]byte(text)).Root().String(); got != want {
			t.Errorf("Salvage(%q) = %s, want %s", text, got, want)
		}
	}
	got := Salvage([]byte("{\r\n# why\r\n'a': 1\r\n'b': '2' // last\r\n")).Bytes()
	if want := "{\r\n  // why\r\n  \"a\": 1,\r\n  \"b\": \"2\"\r\n  // last\r\n}\r\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParseAndEdit(f *testing.F) {
	for _, seed := range []string{"", "{ }", "{\r\n\t\"a\": [1,], // c\r\n}", `{"a":{"b":1}/**/,}`, "\xff\xfe{\x00}\x00", `{'a': "C:\x"`, "{\"a\":1// c\n}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		doc, err := Parse(raw)
		if err != nil {
			if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Line < 1 || Salvage(raw).Root().Kind() != Object {
				t.Fatalf("bad failure: %v", err)
			}
			return
		}
		if _, taken := doc.Get("new"); !taken && doc.Root().Kind() == Object {
			if err := errors.Join(doc.Set([]int{1}, "new", "key"), doc.Delete("new", "key")); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(doc.Bytes(), raw) {
			t.Fatalf("%q became %q", raw, doc.Bytes())
		}
	})
}
