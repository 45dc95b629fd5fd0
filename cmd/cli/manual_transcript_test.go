package cli_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lcp-configure/probe/probetest"
)

// A transcript is a console block. A line that starts with "$ " is a shell command, one that starts
// with "> " is the agent's tool call, and the rest is their output. With UPDATE_MANUAL set, the output is rewritten.

// transcriptSections gives the text of each section that has a transcript, by its link.
func transcriptSections(t *testing.T) map[string]string {
	t.Helper()
	sections := map[string]string{}
	for name, page := range manual(t) {
		for _, section := range regexp.MustCompile(`(?m)^#+ `).Split(page, -1) {
			if heading, _, _ := strings.Cut(section, "\n"); len(codeBlocks("console", section)) > 0 {
				sections[name+"#"+anchorOf(heading)] = section
			}
		}
	}
	return sections
}

func TestManualsTranscripts(t *testing.T) {
	t.Parallel()
	for link := range transcriptSections(t) {
		if _, found := scenes[link]; !found {
			t.Errorf("no scene runs the transcript in %s", link)
		}
	}
	for link, scene := range scenes {
		if !scene.needsRealPrograms {
			t.Run(link, func(t *testing.T) {
				t.Parallel()
				checkTranscripts(t, link)
			})
		}
	}
}

// checkTranscripts plays a section's transcripts in order, in one project.
func checkTranscripts(t *testing.T, link string) {
	t.Helper()
	section, found := transcriptSections(t)[link]
	if !found {
		t.Fatalf("%s has no transcript", link)
	}
	box := probetest.New(t)
	box.Project = filepath.Dir(box.Write(filepath.Join(box.Home, "shop", ".gitignore"), ".venv\n"))
	box.Link(probetest.Binary(t))
	scenes[link].arrange(t, box)
	p := player{t: t, box: box}
	played := section
	for _, block := range codeBlocks("console", section) {
		played = strings.Replace(played, block, p.play(block), 1)
	}
	switch diff := cmp.Diff(withoutVariation(section), withoutVariation(played)); {
	case diff == "":
	case updating():
		name, _, _ := strings.Cut(link, "#")
		replaceInPage(t, name, section, played)
	default:
		t.Errorf("run this test with UPDATE_MANUAL=1, and check that the text still fits the output\n%s", diff)
	}
}

// variation matches what differs between machines and runs: Python's version, times, and the padding around them.
var variation = regexp.MustCompile(`(?i)python ?3\.\d+(\.\d+)?|\b\d+(\.\d+)? ?m?s\b| +`)

func withoutVariation(text string) []string {
	return strings.Split(variation.ReplaceAllString(text, " "), "\n")
}

// typedCommand names the programs, since lcp-configure prints the commands that it runs with the same prompt.
var typedCommand = regexp.MustCompile(`^\$ ((?:lcp-configure|git|cd) .*)`)

type player struct {
	t     *testing.T
	box   *probetest.Sandbox
	agent *probetest.Client
}

// play returns the block with the output that its commands give now.
func (p *player) play(block string) string {
	var out strings.Builder
	for line := range strings.Lines(block) {
		if command := typedCommand.FindStringSubmatch(line); command != nil {
			out.WriteString(line + p.run(command[1]))
		} else if call, found := strings.CutPrefix(line, "> "); found {
			out.WriteString(line + p.call(call))
		}
	}
	paths := strings.NewReplacer(probetest.Binary(p.t), "/usr/local/bin/lcp-configure",
		p.box.Home, "/home/me", p.box.Bin, "/usr/local/bin", p.box.Root, "")
	return paths.Replace(out.String())
}

func (p *player) run(command string) string {
	if folder, found := strings.CutPrefix(command, "cd "); found {
		p.box.Project = p.box.Path(folder)
		return ""
	}
	result := p.box.Finish(p.box.Program("sh", "-c", "exec 2>&1; "+command))
	if result.Code != 0 && !strings.HasPrefix(command, "lcp-configure doctor") { // a recipe shows doctor's errors
		p.t.Errorf("%s: %+v", command, result)
	}
	return result.Stdout
}

func (p *player) call(line string) string {
	tool, text, _ := strings.Cut(line, " ")
	var arguments probetest.Object
	if err := json.Unmarshal([]byte(text), &arguments); err != nil {
		p.t.Fatalf("%s: %v", line, err)
	}
	if p.agent == nil {
		p.agent = p.box.Connect(p.box.Command("serve"))
	}
	return p.agent.Call(tool, arguments).Get("structuredContent").Raw + "\n"
}
