package locate

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

const (
	scriptHead = 8 << 10
	// launcherTail covers the first line and the script that a Windows launcher
	// carries after, or among the resources at the end of, its machine code.
	launcherTail = 16 << 10
)

// Script is what a program's first lines say about it. Its location is not
// enough: a copied virtualenv's scripts run the original's Python.
type Script struct {
	Interpreter string // the Python that it names; "" for shims and other wrappers
	Shim        bool   // a version manager's dispatcher
	CRLF        bool   // its first line ends in CR, so the system cannot start it
	ImportsLCP  bool   // a console script that imports from the lcp package
}

// ReadScript reads the head of a program, following links.
func ReadScript(h host.Host, path string) (Script, error) {
	head, _, err := readHead(path, scriptHead)
	if err != nil {
		return Script{}, err
	}
	if isShim(path) {
		return Script{Shim: true}, nil
	}
	if bytes.HasPrefix(head, []byte("MZ")) {
		return readLauncher(path)
	}
	text := string(head)
	first, body, _ := strings.Cut(text, "\n")
	command, isScript := strings.CutPrefix(first, "#!")
	if !isScript {
		return Script{}, nil
	}
	s := Script{CRLF: strings.HasSuffix(first, "\r")}
	if python := namedPython(h, path, strings.TrimSpace(command), body); python != "" {
		s.Interpreter, s.ImportsLCP = python, importsLCP(body)
		return s, nil
	}
	s.Shim = strings.Contains(body, `pyenv" exec `) || strings.Contains(body, "asdf exec ") || strings.Contains(body, `asdf" exec `)
	return s, nil
}

// namedPython returns the interpreter of a #! line, or "" if that is no Python.
// A name that env would not find on PATH is returned bare.
func namedPython(h host.Host, script, command, body string) string {
	if python, found := shellPreambleTarget(script, body); found {
		return python
	}
	words := strings.Fields(command)
	if len(words) == 0 {
		return ""
	}
	if filepath.Base(words[0]) != "env" {
		return ifPython(words[0])
	}
	i := slices.IndexFunc(words[1:], func(word string) bool { return word[0] != '-' && !strings.Contains(word, "=") })
	if i < 0 || ifPython(words[i+1]) == "" {
		return ""
	}
	if python, found := h.LookPath(words[i+1]); found {
		return python
	}
	return words[i+1]
}

func ifPython(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	if strings.HasPrefix(name, "python") || strings.HasPrefix(name, "pypy") {
		return path
	}
	return ""
}

// shellPreambleTarget reads the second line that pip and uv write when a path is
// too long for #!, has a space in it, or must survive a move.
func shellPreambleTarget(script, body string) (python string, found bool) {
	line, _, _ := strings.Cut(body, "\n")
	line, found = strings.CutPrefix(line, "'''exec' ")
	if !found {
		return "", false
	}
	word, _, _ := strings.Cut(line, ` "$0" "$@"`)
	if _, name, relative := strings.Cut(word, `)"/`); relative && strings.HasPrefix(word, `"$(`) {
		dir := filepath.Dir(script)
		if isLink(script) {
			dir = filepath.Dir(host.RealPath(script))
		}
		return filepath.Join(dir, shellWord(name)), true
	}
	return shellWord(word), true
}

// shellWord returns the first word of text, without its quotes.
func shellWord(text string) string {
	var word strings.Builder
	var quote rune
	escaped := false
	for _, r := range text {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quote == 0:
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0 && (r == ' ' || r == '\t' || r == ';'):
			return word.String()
		default:
			word.WriteRune(r)
		}
	}
	return word.String()
}

// readLauncher reads a Windows console script. pip's and uv's both hold the
// script, with its #! line, uncompressed.
func readLauncher(path string) (Script, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return Script{}, err
	}
	defer file.Close()
	tail, err := io.ReadAll(io.NewSectionReader(file, max(0, size-launcherTail), launcherTail))
	if err != nil {
		return Script{}, err
	}
	for _, part := range slices.Backward(strings.Split(string(tail), "#!")[1:]) {
		line, body, _ := strings.Cut(part, "\n")
		if end := strings.Index(line, ".exe"); end >= 0 {
			if python := ifPython(strings.TrimPrefix(line[:end+len(".exe")], `"`)); python != "" {
				return Script{Interpreter: python, ImportsLCP: importsLCP(body)}, nil
			}
		}
	}
	return Script{}, nil
}

func importsLCP(body string) bool {
	for line := range strings.Lines(body) {
		words := strings.Fields(line)
		if len(words) >= 4 && words[0] == "from" && words[2] == "import" && (words[1] == "lcp" || strings.HasPrefix(words[1], "lcp.")) {
			return true
		}
	}
	return false
}
