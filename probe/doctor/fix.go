package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe"
)

const programName = "lcp-configure"

// Command writes a command line of lcp-configure that acts on this project when
// pasted where the person is.
func Command(survey *probe.Survey, args ...string) string {
	if named := survey.Host.Getenv("CLAUDE_PROJECT_DIR"); !shellIsIn(survey) || named != "" && named != survey.Dir {
		args = slices.Concat(args, []string{"--project", survey.Dir})
	}
	return shellLine(survey, slices.Concat([]string{ownProgram(survey.Host)}, args)...)
}

// EditCommand writes the command line that opens a file, for a fault that only a person can repair.
func EditCommand(survey *probe.Survey, path string) string {
	if survey.Host.OS == host.Windows {
		return shellLine(survey, "notepad", path)
	}
	return "${EDITOR:-vi} " + shellLine(survey, path)
}

// shellIsIn reports whether a fix will be pasted in the project's folder.
func shellIsIn(survey *probe.Survey) bool { return survey.Host.Getenv("PWD") == survey.Dir }

func shellLine(survey *probe.Survey, argv ...string) string {
	return shell.Run(shortenPaths(survey, argv)...).Line(survey.Host.OS)
}

// shortenPaths makes the project's paths relative if the shell is there.
func shortenPaths(survey *probe.Survey, argv []string) []string {
	argv = slices.Clone(argv)
	for i, word := range argv {
		relative, err := filepath.Rel(survey.Dir, word)
		if err != nil || !shellIsIn(survey) || !survey.Host.CanBeProject(survey.Dir) || !filepath.IsLocal(relative) || relative == "." {
			continue
		}
		if filepath.Dir(relative) == "." || strings.IndexAny(relative, "-+~$") == 0 { // or it would be read as a name on PATH, a flag or the home folder
			relative = "." + string(filepath.Separator) + relative
		}
		argv[i] = relative
	}
	return argv
}

// ownProgram is this program's name or, if the shell would not find that, its path.
func ownProgram(h host.Host) string {
	path, err := os.Executable()
	_, onPath := h.LookPath(programName)
	goRunDeletesIt := filepath.Base(filepath.Dir(path)) == "exe" && strings.Contains(path, "go-build")
	if err != nil || onPath || goRunDeletesIt || strings.TrimSuffix(filepath.Base(path), ".exe") != programName {
		return programName
	}
	return path
}

func (e *exam) shell(argv ...string) string { return shellLine(e.Survey, argv...) }

func (e *exam) edit(path string) string { return EditCommand(e.Survey, path) }

func (e *exam) self(args ...string) string { return Command(e.Survey, args...) }

// either picks the line for this system's shell.
func (e *exam) either(posix, powerShell string) string {
	if e.Host.OS == host.Windows {
		return powerShell
	}
	return posix
}

func (e *exam) unsetVariables(names ...string) string {
	return e.either("unset "+strings.Join(names, " "), "Remove-Item Env:"+strings.Join(names, ", Env:"))
}

// move never replaces a file that is there.
func (e *exam) move(from, to string) string {
	return e.either(e.shell("mv", "-i", from, to), e.shell("Move-Item", "-LiteralPath", from, "-Destination", to))
}
