package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config"
	"lcp-configure/probe/probetest"
)

// manual gives the text of each page by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(probetest.Repository(), "docs", "*.md"))
	for _, path := range append(paths, filepath.Join(probetest.Repository(), "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// captures lists a pattern's first group, match by match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func codeBlocks(language, page string) []string {
	return captures("(?s)```"+language+"\n(.*?)```", page)
}

func TestManualsLinksAndTargetsExist(t *testing.T) {
	t.Parallel()
	makefile, err := os.ReadFile(filepath.Join(probetest.Repository(), "Makefile"))
	if err != nil {
		t.Fatal(err)
	}
	pages := manual(t)
	for path, page := range pages {
		for _, link := range captures(`\]\(([^):]+)\)`, page) {
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !hasHeading(pages[target], anchor) {
				t.Errorf("%s links to %s, which is not there", path, link)
			}
		}
		for _, target := range captures("(?m)(?:^|`)make ([a-z-]+)", page) {
			if !strings.Contains(string(makefile), "\n"+target+":") {
				t.Errorf("%s names make %s, which is not there", path, target)
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	asAnchor := strings.NewReplacer(" ", "-", "'", "", "`", "", ",", "")
	return slices.ContainsFunc(captures(`(?m)^#+ (.*)$`, page), func(heading string) bool {
		return asAnchor.Replace(strings.ToLower(heading)) == anchor
	})
}

func TestManualsConfigExamplesAreClean(t *testing.T) {
	box := centralCase(t)
	examples := codeBlocks("json", manual(t)[filepath.Join(probetest.Repository(), "docs", "configuration.md")])
	if len(examples) == 0 {
		t.Fatal("there is no example")
	}
	for _, example := range examples {
		if file := config.Parse(box.Host(), box.Path(projectFile), config.ScopeProject, []byte(example)); len(file.Problems) > 0 {
			t.Errorf("%s has the problems %+v", example, file.Problems)
		}
	}
}
