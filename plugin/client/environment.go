package client

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
)

const workspaceFolder = "${workspaceFolder}"

// expansion finds what a client replaces in an entry's text; nil if it replaces nothing.
type expansion func() *regexp.Regexp

var (
	inBraces  expansion = safetext.Pattern(`\$\{[^}]*\}`)
	asInShell expansion = safetext.Pattern(`\$\{[^}]*\}|\$\w+`)
)

// expand leaves what it cannot know as it is, as the clients do.
func (p Place) expand(h host.Host, text string) string {
	if p.Client.expansion == nil {
		return text
	}
	return p.Client.expansion().ReplaceAllStringFunc(text, func(placeholder string) string {
		name, fallback, hasFallback := strings.Cut(strings.Trim(placeholder, "${}"), ":-")
		variable, isVariable := strings.CutPrefix(name, "env:")
		switch {
		case placeholder == p.Client.placeholder:
			return p.dir
		case name == "userHome":
			return h.Home()
		case name == "pathSeparator" || name == "/":
			return string(filepath.Separator)
		case isVariable || hasFallback:
			return cmp.Or(h.Getenv(variable), fallback)
		}
		return cmp.Or(h.Getenv(name), placeholder)
	})
}

// forwarding is an entry's "env" that has the client pass on its own values of these variables.
func forwarding(names []string) map[string]string {
	env := map[string]string{}
	for _, name := range names {
		env[name] = "${" + name + "}"
	}
	return env
}

// forwards reports whether the entry passes a network variable on as it is.
func (e Entry) forwards(name string) bool {
	return slices.Contains(probe.NetworkVariables, name) && e.get("env."+name).Str == "${"+name+"}"
}

// conflictsWith reports whether an entry differs from one that connect writes, by more than the variables that it forwards.
func (e Entry) conflictsWith(generated Entry) bool {
	return e != nil && !e.withoutForwarding().equal(generated.withoutForwarding())
}

func (e Entry) withoutForwarding() Entry {
	var fields map[string]any
	if json.Unmarshal(e, &fields) != nil {
		return e
	}
	env, _ := fields["env"].(map[string]any)
	maps.DeleteFunc(env, func(name string, _ any) bool { return e.forwards(name) })
	return encode(fields)
}

// inherited is the environment of a client that is started from this terminal.
func inherited(terminal host.Host, _ Entry) host.Host { return terminal }

// loginShell is that of an editor, which asks a new shell: nothing is activated there.
func loginShell(terminal host.Host, _ Entry) host.Host {
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		root := terminal.Getenv(variable)
		if root == "" || variable == "CONDA_PREFIX" && terminal.Getenv("CONDA_DEFAULT_ENV") == "base" { // every shell activates base
			continue
		}
		dirs := slices.DeleteFunc(terminal.PathDirs(), func(dir string) bool { return host.Within(root, dir) })
		terminal = terminal.Without(variable).With("PATH", strings.Join(dirs, string(filepath.ListSeparator)))
	}
	return terminal
}

// basicVariables are those that even the clients with an allow-list pass on.
var basicVariables = []string{
	"HOME", "LOGNAME", "USER", "PATH", "SHELL", "TERM", "LANG", "LC_ALL", "TMPDIR", "TZ",
	"APPDATA", "LOCALAPPDATA", "USERPROFILE", "USERNAME", "HOMEDRIVE", "HOMEPATH",
	"SYSTEMROOT", "SYSTEMDRIVE", "PROGRAMFILES", "PATHEXT", "TEMP", "TMP",
}

// allowList keeps the basic variables and these.
func allowList(terminal host.Host, more ...string) host.Host {
	reduced := host.New(terminal.OS, nil)
	for _, name := range slices.Concat(basicVariables, more) {
		if value := terminal.Getenv(name); value != "" {
			reduced = reduced.With(name, value)
		}
	}
	return reduced
}
