package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"lcp-configure/config/jsonc"
)

// jsonFile keeps entries in a file that we edit ourselves.
type jsonFile struct {
	parent string // the key that holds the servers
	// strict says that the client reads only UTF-8 with no mark, comment or trailing comma.
	strict bool
}

var mcpServers = jsonFile{parent: "mcpServers"}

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

func (f jsonFile) prepare(plan *Plan) error {
	doc, err := f.parse(plan.Path, plan.file)
	switch {
	case err != nil:
		return err
	case plan.removing:
		return f.remove(plan, doc)
	case f.strict:
		if err := makeStrict(plan, doc); err != nil {
			return err
		}
	}
	if !plan.Before.equal(plan.After) {
		if err := doc.Set(json.RawMessage(plan.After), f.parent, serverName); err != nil {
			return err
		}
	}
	if edited := doc.Bytes(); !bytes.Equal(edited, plan.file) {
		plan.write(edited, nil)
	}
	return nil
}

func makeStrict(plan *Plan, doc *jsonc.Document) error {
	if at, found := doc.FirstComment(); found {
		return malformedAt(plan.Path, at, "%s cannot read a file with comments", plan.Client.Title)
	}
	if _, found := doc.FirstTrailingComma(); found || doc.Encoding() != jsonc.UTF8 {
		plan.notef("The file is saved as plain UTF-8 with no trailing comma, since %s reads nothing else.", plan.Client.Title)
	}
	return doc.MakeStrict()
}

// remove takes back what connect added, and keeps what others have changed since.
func (f jsonFile) remove(plan *Plan, doc *jsonc.Document) error {
	from, known := plan.origin()
	if from.intact {
		plan.restore(from)
		return nil
	}
	var err error
	if plan.After = from.replaced; plan.After != nil {
		err = doc.Set(json.RawMessage(plan.After), f.parent, serverName)
	} else {
		err = doc.Delete(f.parent, serverName)
	}
	if servers, _ := doc.Get(f.parent); err == nil && known && len(servers.Members()) == 0 && !f.hasParent(from.Before) {
		err = deleteUnlessCommented(doc, f.parent)
	}
	edited := doc.Bytes()
	if known && from.Before == nil && string(bytes.Join(bytes.Fields(edited), nil)) == "{}" {
		edited = nil
	}
	plan.write(edited, from.NewDirs)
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
	trial, err := jsonc.Parse(doc.Bytes())
	if err == nil {
		err = trial.Delete(key)
	}
	slashes := func(d *jsonc.Document) int { return bytes.Count(d.Bytes(), []byte("/")) }
	if err != nil || slashes(trial) != slashes(doc) {
		return err
	}
	return doc.Delete(key)
}
