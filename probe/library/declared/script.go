package declared

import (
	"path/filepath"
	"strings"

	"lcp-configure/probe/library/document"
)

// InlineScript returns what a script declares in its PEP 723 block, if it has one.
func InlineScript(path string) (script Project, found bool) {
	r := newReader(filepath.Dir(path))
	text, _ := r.text(path)
	block, found := scriptBlock(text)
	if found {
		root, err := document.ParseTOML(block)
		if err != nil {
			r.skip(path, "its script metadata is not valid TOML")
		}
		script.RequiresPython = root.Get("requires-python").Text()
		script.Dependencies = combine(parseRequirements(root.Get("dependencies").Texts(), path), lock{}, map[string]bool{})
	}
	script.Files, script.Watched, script.Unreadable = r.Files, r.Watched, r.Unreadable
	return script, found
}

// scriptBlock returns the comments from "# /// script" to the last "# ///" among them.
func scriptBlock(text string) (block string, found bool) {
	var content strings.Builder
	open := false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case !open:
			open = line == "# /// script"
		case line == "#" || strings.HasPrefix(line, "# "):
			if line == "# ///" {
				block, found = content.String(), true
			}
			content.WriteString(strings.TrimPrefix(line[1:], " ") + "\n")
		case found:
			return block, true
		default:
			open = false
			content.Reset()
		}
	}
	return block, found
}
