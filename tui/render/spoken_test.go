package render_test

import (
	"testing"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/config/safefile"
	"lcp-configure/probe/doctor"
)

func TestASpokenPageUsesWordsForDiffsAndMarks(t *testing.T) {
	t.Parallel()
	page := reportPage(0)
	page.Spoken = true
	changes := append(
		safefile.Rename("/home/me/app/old.json", "/home/me/app/new.json", []byte("{\n-- a\n! b\n"), []byte("{\n  c\n")),
		safefile.Change{Path: "/home/me/app/b.json", After: []byte(`"token": "hunter2"`)})
	finding := doctor.Finding{Severity: doctor.Warning, Message: "! is text.", Evidence: []string{"3 | }", "  | ^"}}
	const want = "Changes to old.json, which becomes new.json:\nKept: {\nRemoved: -- a\nRemoved: ! b\nAdded: c\n" +
		"The new file b.json:\nAdded: \"token\": \"***\"\nWarning: ! is text.\n    3 | }\n"
	if got := ansi.Strip(page.Diff(changes) + page.BriefFindings([]doctor.Finding{finding})); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
