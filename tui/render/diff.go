package render

import (
	"cmp"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/aymanbagabas/go-udiff"

	"lcp-configure/config"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safefile"
	"lcp-configure/config/safetext"
)

// Diff previews changes to files. A rename shows as one change.
func (p Page) Diff(changes []safefile.Change) string {
	renamed := map[string][]byte{}
	for _, change := range changes {
		renamed[change.RenamedFrom] = nil
	}
	for _, change := range changes {
		if _, is := renamed[change.Path]; is {
			renamed[change.Path] = change.Before
		}
	}
	var out strings.Builder
	for _, change := range changes {
		if _, is := renamed[change.Path]; is {
			continue
		}
		from, to, before := p.Path(cmp.Or(change.RenamedFrom, change.Path)), p.Path(change.Path), change.Before
		switch {
		case change.RenamedFrom != "":
			before = renamed[change.RenamedFrom]
		case change.Before == nil:
			from = os.DevNull
		case change.After == nil:
			to = os.DevNull
		}
		diff := p.TextDiff(from, to, jsonc.Text(before), jsonc.Text(change.After))
		if diff == "" { // only the name or the encoding changes
			diff = Paint(Heading, "--- "+from+"\n+++ "+to) + "\n"
		}
		out.WriteString(diff)
	}
	return out.String()
}

// TextDiff shows how a text changes, in words on a Spoken page.
func (p Page) TextDiff(fromLabel, toLabel, before, after string) string {
	if p.Spoken {
		return spokenDiff(fromLabel, toLabel, before, after)
	}
	return TextDiff(fromLabel, toLabel, before, after)
}

// TextDiff is a coloured unified diff, with secrets masked. Equal texts give nothing.
func TextDiff(fromLabel, toLabel, before, after string) string {
	var out strings.Builder
	for line := range strings.Lines(Text(safetext.MaskMembers(udiff.Unified(fromLabel, toLabel, before, after)))) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
			line = Heading.Render(line)
		case strings.HasPrefix(line, "+"):
			line = Good.TabWidth(lipgloss.NoTabConversion).Render(line)
		case strings.HasPrefix(line, "-"):
			line = Bad.TabWidth(lipgloss.NoTabConversion).Render(line)
		case !strings.HasPrefix(line, " "):
			line = Quiet.Render(line)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

// Edits says in words what a change does, which a diff cannot of an encoding or a name.
func (p Page) Edits(edits []config.Edit) string {
	var out strings.Builder
	for _, edit := range edits {
		mark := MarkNote
		if edit.Kind == config.EditLeftOut {
			mark = Warn.Render(MarkWarn)
		}
		out.WriteString(p.Paragraph("  "+mark+" ", edit.String()))
	}
	return out.String()
}
