package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
)

const programName = "lcp-configure"

// Command writes a command line of lcp-configure that acts on this project when
// pasted where the person is.
func Command(survey *probe.Survey, args ...string) string {
	h := survey.Host
	if named := h.Getenv("CLAUDE_PROJECT_DIR"); h.Getenv("PWD") != survey.Dir || named != "" && named != survey.Dir {
		args = slices.Concat(args, []string{"--project", survey.Dir})
	}
	return safetext.Command(h.OS, slices.Concat([]string{ownProgram(h)}, args)...)
}

// ownProgram is this program's name or, if the shell would not find that, its path.
func ownProgram(h host.Host) string {
	if _, onPath := h.LookPath(programName); !onPath {
		if path, err := os.Executable(); err == nil && strings.TrimSuffix(filepath.Base(path), ".exe") == programName {
			return path
		}
	}
	return programName
}

func (e *exam) self(args ...string) string { return Command(e.Survey, args...) }

func (e *exam) shell(argv ...string) string { return safetext.Command(e.Host.OS, argv...) }

// remedied gives a finding the fix that changes the config which wins.
func (e *exam) remedied(f Finding, remedy Remedy) Finding {
	if e.scope() == config.ScopeOptions {
		f.Message += " The setting is one of the plugin's options: change it under /plugin in Claude Code, or write a config file, which replaces them."
		f.Fix = e.self()
		return f
	}
	remedy.Global = e.scope() == config.ScopeGlobal
	return e.remediedAsIs(f, remedy)
}

func (e *exam) remediedAsIs(f Finding, remedy Remedy) Finding {
	f.Fix, f.Remedy = e.self(remedy.Args()...), &remedy
	return f
}

// without gives a finding the fix that removes its setting.
func (e *exam) without(f Finding, key config.Key) Finding { return e.remedied(f.on(key), set(key)) }

// set is the remedy that gives a key these values or, with none, removes it.
func set(key config.Key, values ...string) Remedy {
	if len(values) == 0 {
		return Remedy{Unset: []config.Key{key}}
	}
	return Remedy{Set: []Setting{{Key: key, Values: values}}}
}

// either picks the line for this system's shell.
func (e *exam) either(posix, powerShell string) string {
	if e.Host.OS == host.Windows {
		return powerShell
	}
	return posix
}

// edit is the fix where only a person can tell what is meant.
func (e *exam) edit(path string) string {
	return e.either("${EDITOR:-vi} ", "notepad ") + safetext.Quote(e.Host.OS, path)
}

func (e *exam) unsetVariables(names ...string) string {
	return e.either("unset "+strings.Join(names, " "), "Remove-Item Env:"+strings.Join(names, ", Env:"))
}

// move never replaces a file that is there.
func (e *exam) move(from, to string) string {
	return e.either(e.shell("mv", "-i", from, to), e.shell("Move-Item", from, to))
}

// show words a path or a command line for a message, from the project or the home folder.
func (e *exam) show(argv ...string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = e.Host.Shorten(e.Dir, word)
	}
	return strings.Join(words, " ")
}

// sentence ends text with one full stop.
func sentence(text string) string { return strings.TrimRight(text, ". ") + "." }
