package cli_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"lcp-configure/config"
	"lcp-configure/probe/probetest"
)

const (
	maxGuideWords  = 4000
	maxManualWords = 14000
	// The benchmark's tables always count as this many words, so that new figures fit.
	maxFigureWords = 1400
)

// manualFiles keeps an update from rewriting a page while a parallel test reads it.
var manualFiles sync.Mutex

// manual gives the text of each page by its slash-separated path in the repository.
func manual(t *testing.T) map[string]string {
	t.Helper()
	manualFiles.Lock()
	defer manualFiles.Unlock()
	repository := os.DirFS(probetest.Repository())
	pages := map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*/*.md"} {
		names, _ := fs.Glob(repository, pattern)
		for _, name := range names {
			text, err := fs.ReadFile(repository, name)
			if err != nil {
				t.Fatal(err)
			}
			pages[name] = string(text)
		}
	}
	return pages
}

// updating is set by a variable, as a test that runs offline is started again without its flags.
func updating() bool { return os.Getenv("UPDATE_MANUAL") != "" }

func replaceInPage(t *testing.T, name, old, text string) {
	t.Helper()
	manualFiles.Lock()
	defer manualFiles.Unlock()
	file := filepath.Join(probetest.Repository(), name)
	page, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, []byte(strings.Replace(string(page), old, text, 1)), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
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

func anchorOf(heading string) string {
	return strings.NewReplacer(" ", "-", "'", "", "`", "", ",", "").Replace(strings.ToLower(heading))
}

func hasHeading(page, anchor string) bool {
	return slices.ContainsFunc(captures(`(?m)^#+ (.*)$`, page), func(heading string) bool { return anchorOf(heading) == anchor })
}

// TestManualKeepsItsWordLimits counts as wc -w does.
func TestManualKeepsItsWordLimits(t *testing.T) {
	t.Parallel()
	words := func(text string) int { return len(strings.Fields(text)) }
	pages := manual(t)
	figures := captures(`(?s)<!-- figures -->(.*)<!-- end -->`, pages["docs/reference/performance.md"])
	if len(figures) != 1 {
		t.Fatal("the page of figures has no place for its tables")
	}
	guide, total := 0, maxFigureWords-words(figures[0])
	for name, page := range pages {
		total += words(page)
		if path.Dir(name) != "docs/reference" {
			guide += words(page)
		}
	}
	for _, part := range []struct {
		name         string
		words, limit int
	}{
		{name: "the README and the guide", words: guide, limit: maxGuideWords},
		{name: "the benchmark's tables", words: words(figures[0]), limit: maxFigureWords},
		{name: "the whole manual", words: total, limit: maxManualWords},
	} {
		t.Logf("%s: %d of %d words", part.name, part.words, part.limit)
		if part.words > part.limit {
			t.Errorf("%s: %d words too many", part.name, part.words-part.limit)
		}
	}
}

func TestManualsLinksAndTargetsExist(t *testing.T) {
	t.Parallel()
	makefile, err := os.ReadFile(filepath.Join(probetest.Repository(), "Makefile"))
	if err != nil {
		t.Fatal(err)
	}
	pages := manual(t)
	for name, page := range pages {
		for _, link := range captures(`\]\(([^):]+)\)`, page) {
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := os.Stat(filepath.Join(probetest.Repository(), target)); err != nil || anchor != "" && !hasHeading(pages[target], anchor) {
				t.Errorf("%s links to %s, which is not there", name, link)
			}
		}
		for _, target := range captures("(?m)(?:^|`)make ([a-z-]+)", page) {
			if !strings.Contains(string(makefile), "\n"+target+":") {
				t.Errorf("%s names make %s, which is not there", name, target)
			}
		}
		if name != "README.md" && !strings.Contains(pages["README.md"], "]("+name) {
			t.Errorf("the README does not link to %s", name)
		}
	}
}

func TestManualsInlineCommandsParse(t *testing.T) {
	t.Parallel()
	for name, page := range manual(t) {
		for _, line := range captures("`(lcp-configure [^`]+)`", page) {
			if _, err := parseLine(line); err != nil {
				t.Errorf("%s: %s: %v", name, line, err)
			}
		}
	}
}

func TestManualsConfigExamplesAreClean(t *testing.T) {
	box := centralCase(t)
	examples := codeBlocks("json", manual(t)["docs/reference/configuration.md"])
	if len(examples) == 0 {
		t.Fatal("there is no example")
	}
	for _, example := range examples {
		if file := config.Parse(box.Host(), box.Path(projectFile), config.ScopeProject, []byte(example)); len(file.Problems) > 0 {
			t.Errorf("%s has the problems %+v", example, file.Problems)
		}
	}
}
