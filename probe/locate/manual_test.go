package locate

import (
	"os"
	"strings"
	"testing"
)

func TestManualListsEveryManager(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/reference/managers.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range managers() {
		if !strings.Contains(strings.ToLower(string(page)), "**"+strings.ToLower(string(m.name))+"**") {
			t.Errorf("docs/reference/managers.md has no entry for %s", m.name)
		}
	}
}
