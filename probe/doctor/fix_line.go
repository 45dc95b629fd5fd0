package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/config/shell"
	"lcp-configure/probe"
)

const programName = "lcp-configure"

// Line is a fix as one line to paste into the person's shell; empty for nil.
func Line(survey *probe.Survey, fix Fix) string {
	system := survey.Host.OS
	switch fix := fix.(type) {
	case Remedy:
		return Command(survey, fix.Args()...)
	case Install:
		if fix.AsFlag {
			return Command(survey, "--non-interactive", "--install")
		}
		return scriptLine(survey, fix.Plan.Script)
	case Approve:
		if fix.ByPath {
			return Command(survey, "trust", fix.Pending.Path)
		}
		return Command(survey, "trust")
	case RunScript:
		if fix.FullPaths {
			return fix.Script.Line(survey.Host)
		}
		return scriptLine(survey, fix.Script)
	case Rerun:
		if fix.Project != "" {
			survey = &probe.Survey{Request: probe.Request{Host: survey.Host, Dir: fix.Project}}
		}
		return Command(survey, fix.Args...)
	case EditFile:
		if system == host.Windows {
			return scriptLine(survey, shell.Run("notepad", fix.Path))
		}
		return "${EDITOR:-vi} " + safetext.Quote(system, shortenPaths(survey, []string{fix.Path})[0])
	case UnsetVariable:
		return shell.UnsetLine(survey.Host, fix.Name)
	case AddToPath:
		return bySystem(system, `export PATH="$PATH":`+safetext.Quote(system, fix.Dir)+"  # and add the export to your shell's profile",
			safetext.ThroughPowerShell("[Environment]::SetEnvironmentVariable('Path', "+
				"[Environment]::GetEnvironmentVariable('Path', 'User') + ';' + "+safetext.NestedString(fix.Dir)+", 'User')"))
	case GetInstaller:
		return getInstallerLine(survey.Host)
	case Steps:
		var lines []string
		for _, step := range fix {
			lines = append(lines, Line(survey, step))
		}
		return safetext.Chain(survey.Host, lines...)
	}
	return ""
}

// Command is a command line of lcp-configure that acts on this project when pasted into the person's shell.
func Command(survey *probe.Survey, args ...string) string {
	if named := survey.Host.Getenv("CLAUDE_PROJECT_DIR"); !shellIsIn(survey) || named != "" && named != survey.Dir {
		args = slices.Concat(args, []string{"--project", survey.Dir})
	}
	return scriptLine(survey, shell.Run(slices.Concat([]string{ownProgram(survey.Host)}, args)...))
}

// getInstallerLine prefers uv, which brings its own Python.
func getInstallerLine(h host.Host) string {
	switch _, hasApt := h.LookPath("apt-get"); {
	case h.OS == host.Windows:
		return append(shell.Run("winget", "install", "astral-sh.uv"), shell.Run("uv", "tool", "install", "lcp")...).Line(h)
	case h.OS == host.MacOS:
		return "brew install uv && uv tool install lcp"
	case hasApt:
		return "sudo apt-get install pipx && pipx install lcp"
	}
	return "curl -LsSf https://astral.sh/uv/install.sh | sh && ~/.local/bin/uv tool install lcp"
}

func scriptLine(survey *probe.Survey, script shell.Script) string {
	script = slices.Clone(script)
	for i, command := range script {
		if command.Dir == "" {
			script[i].Argv = shortenPaths(survey, command.Argv)
		}
	}
	return script.Line(survey.Host)
}

func bySystem[T any](system host.OS, posix, windows T) T {
	if system == host.Windows {
		return windows
	}
	return posix
}

// shellIsIn reports whether a fix will be pasted in the project's folder.
func shellIsIn(survey *probe.Survey) bool { return survey.Host.Getenv("PWD") == survey.Dir }

// shortenPaths makes the project's paths relative if the shell is there.
func shortenPaths(survey *probe.Survey, argv []string) []string {
	argv = slices.Clone(argv)
	for i, word := range argv {
		relative, err := filepath.Rel(survey.Dir, word)
		if err != nil || !shellIsIn(survey) || !survey.Host.CanBeProject(survey.Dir) || !filepath.IsLocal(relative) || relative == "." {
			continue
		}
		if filepath.Dir(relative) == "." || strings.IndexAny(relative, "-+~$") == 0 {
			// It would be read as a name on PATH, a flag or the home folder.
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
