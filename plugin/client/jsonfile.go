package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"lcp-configure/config/jsonc"
	"lcp-configure/config/safefile"
)

// jsonFile is the format of a JSON file that we edit ourselves.
type jsonFile struct {
	parent string // the key that holds the servers
	// These are what the client cannot read. UTF-16 has a byte order mark too.
	noBOM, noComment, noTrailingComma bool
}

// mcpServers is the parent in most clients.
const mcpServers = "mcpServers"

func parseJSON(path string, file []byte) (*jsonc.Document, error) {
	doc, err := jsonc.Parse(file)
	if syntax, is := errors.AsType[*jsonc.SyntaxError](err); is {
		return nil, &MalformedError{Path: path, Line: syntax.Line, Column: syntax.Column, Cause: syntax.Cause}
	}
	return doc, err
}

func malformedAt(path string, at jsonc.Position, format string, args ...any) error {
	return &MalformedError{Path: path, Line: at.Line, Column: at.Column, Cause: fmt.Sprintf(format, args...)}
}

func (f jsonFile) parse(path string, file []byte) (*jsonc.Document, error) {
	doc, err := parseJSON(path, file)
	if err != nil {
		return nil, err
	}
	if root := doc.Root(); root.Kind() != jsonc.Object {
		return nil, malformedAt(path, root.Position(), "the file holds %s, not an object", root.Kind())
	}
	if servers, found := doc.Get(f.parent); found && servers.Kind() != jsonc.Object {
		return nil, malformedAt(path, servers.Position(), "%q is %s, not an object", f.parent, servers.Kind())
	}
	return doc, nil
}

func (f jsonFile) entry(p Place, file []byte) (Entry, error) {
	doc, err := f.parse(p.Path, file)
	if err != nil {
		return nil, err
	}
	if value, found := doc.Get(f.parent, serverName); found {
		return Entry(value.JSON()), nil
	}
	return nil, nil
}

func (jsonFile) change(p Place, step safefile.Step) (entryChange, bool) { return p.fileChange(step) }

func (f jsonFile) prepare(plan *Plan) error {
	doc, err := f.parse(plan.Path, plan.file)
	switch {
	case err != nil:
		return err
	case plan.removing:
		return f.remove(plan, doc)
	case f.unsupported(plan.Place, doc) != nil:
		if err := f.makeReadable(plan, doc); err != nil {
			return err
		}
	}
	if !plan.Before.equal(plan.After) {
		if err := doc.Set(json.RawMessage(plan.After), f.parent, serverName); err != nil {
			return err
		}
	}
	if edited := doc.Bytes(); !bytes.Equal(edited, plan.file) {
		plan.planWrite(edited)
	}
	return nil
}

// unsupported names the first thing in the file that its client cannot read.
func (f jsonFile) unsupported(p Place, doc *jsonc.Document) error {
	refuse := func(at jsonc.Position, what string) error {
		return malformedAt(p.Path, at, "%s cannot read a file with %s", p.Client.Title, what)
	}
	if at, found := doc.FirstComment(); found && f.noComment {
		return refuse(at, "comments")
	}
	if at, found := doc.FirstTrailingComma(); found && f.noTrailingComma {
		return refuse(at, "a trailing comma")
	}
	if f.noBOM && doc.Encoding() != jsonc.UTF8 {
		return refuse(jsonc.Position{Line: 1, Column: 1}, "a byte order mark")
	}
	return nil
}

// makeReadable drops byte order marks and trailing commas. Comments are the user's, so they stay an error.
func (f jsonFile) makeReadable(plan *Plan, doc *jsonc.Document) error {
	if err := doc.MakeStrict(); err != nil {
		return err
	}
	plan.notef("The file is saved as plain UTF-8 with no trailing comma, since %s reads nothing else.", plan.Client.Title)
	return f.unsupported(plan.Place, doc)
}

// remove reverts what connect added, and keeps what others have changed since.
func (f jsonFile) remove(plan *Plan, doc *jsonc.Document) error {
	from := plan.origin
	if from != nil && from.intact {
		plan.planWrite(from.file.Before)
		return nil
	}
	var err error
	if plan.After != nil {
		err = doc.Set(json.RawMessage(plan.After), f.parent, serverName)
	} else {
		err = doc.Delete(f.parent, serverName)
	}
	if servers, _ := doc.Get(f.parent); err == nil && from != nil && len(servers.Members()) == 0 && !f.hasParent(from.file.Before) {
		err = deleteUnlessCommented(doc, f.parent)
	}
	edited := doc.Bytes()
	if from != nil && from.file.Before == nil && string(bytes.Join(bytes.Fields(edited), nil)) == "{}" {
		edited = nil
	}
	plan.planWrite(edited)
	return err
}

func (f jsonFile) hasParent(file []byte) bool {
	doc, err := jsonc.Parse(file)
	if err != nil {
		return false
	}
	_, found := doc.Get(f.parent)
	return found
}

// deleteUnlessCommented deletes an empty object, unless a comment would go with it.
func deleteUnlessCommented(doc *jsonc.Document, key string) error {
	without, err := jsonc.Parse(doc.Bytes())
	if err == nil {
		err = without.Delete(key)
	}
	slashes := func(d *jsonc.Document) int { return bytes.Count(d.Bytes(), []byte("/")) }
	if err != nil || slashes(without) != slashes(doc) {
		return err
	}
	return doc.Delete(key)
}
