package config

import (
	"slices"
	"strings"
	"unicode"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
)

const maxPath = 4096

// runners are programs that people put in front of lcp.
var runners = []string{"uvx", "uv", "pipx", "poetry", "pdm", "hatch", "pipenv", "conda", "mamba", "micromamba", "pixi", "docker", "env", "py"}

// escapes undoes what JSON makes of C:\bin\new\target\foo\run.
var escapes = strings.NewReplacer("\b", "/b", "\n", "/n", "\t", "/t", "\f", "/f", "\r", "/r", `\`, "/")

func (f *File) parseProgramValue(key Key, value jsonc.Value) parsed {
	words, ok := stringsOf(value)
	if !ok {
		return unusable(key, CodeBadValue, "must be the path of a program, in double quotes, not %s", describe(value))
	}
	if len(words[0]) > maxPath {
		return unusable(key, CodeBadValue, "is over %d bytes, too long for a path", maxPath)
	}
	if len(words) == 1 {
		words = f.splitCommand(strings.Trim(words[0], " \u00a0"))
	}
	program, arguments := unquote(words[0]), strings.Join(words[1:], " ")
	switch {
	case strings.ContainsFunc(escapes.Replace(program), unicode.IsControl):
		return unusable(key, CodeBadValue, "holds a control character; retype the path")
	case strings.ContainsFunc(program, unicode.IsControl):
		return unusable(key, CodePathEscape, `has single backslashes, as in a Windows path, and JSON reads \n, \t, \b, \f and \r as control characters; write %s`, show(escapes.Replace(program)))
	case !impliedArguments(program, arguments):
		m := unusable(key, CodeCommandArguments, "must be one program with no arguments, not %s; remove it to have one found, through uvx and pipx too, or give the program's path", show(value))
		m.fatal = key != KeyCommand || strings.Contains(arguments, "--expose") || strings.Contains(arguments, "--scan-python")
		return m
	case program == "":
		return parsed{}
	}
	m := parsed{values: []string{program}}
	if inside, found := f.programInFolder(key, program); found {
		m.values, m.code, m.why = []string{inside}, CodeEnvironmentFolder, "names an environment's folder, not the program in it"
	} else if key == KeyCommand && isPython(program) {
		return parsed{python: program, code: CodeCommandIsPython}
	} else if !value.Equal(program) {
		m.code, m.why = CodeLooseValue, "should be the program's path and nothing else"
	}
	return m
}

// splitCommand tells a command line from a path that has spaces in it.
func (f *File) splitCommand(text string) []string {
	if !strings.Contains(text, " ") || host.Exists(f.absolute(unquote(text))) {
		return []string{text}
	}
	for i, r := range text {
		if r != ' ' {
			continue
		}
		program, arguments := unquote(text[:i]), strings.Fields(text[i:])
		name := programName(program)
		known := name == "lcp" || isPython(program) || slices.Contains(runners, name)
		// In "/opt/python 3/bin/lcp" the path merely goes on.
		if known && len(arguments) > 0 && (isBareName(program) && name != "env" || !strings.ContainsAny(arguments[0], `/\`)) &&
			(slices.Contains(runners, name) || arguments[0] == "serve-all" || isFlag(arguments[0])) {
			return append([]string{program}, arguments...)
		}
	}
	return []string{text}
}

func isFlag(argument string) bool { return len(argument) > 1 && argument[0] == '-' }

// impliedArguments reports whether the arguments are those that are added anyway.
func impliedArguments(program, arguments string) bool {
	if isPython(program) && (arguments == "-m lcp" || arguments == "-m lcp serve-all") {
		return true
	}
	return arguments == "" || programName(program) == "lcp" && arguments == "serve-all"
}

// unquote removes the quotes that come with a path copied from a shell or from Explorer.
func unquote(text string) string {
	if len(text) >= 2 && text[0] == text[len(text)-1] && (text[0] == '"' || text[0] == '\'') &&
		strings.Count(text, text[:1]) == 2 {
		return strings.Trim(text[1:len(text)-1], " \u00a0")
	}
	return text
}
