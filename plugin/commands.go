package plugin

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/config/safetext"
)

// Some clients ignore a hook's "args" and give its "command" to a shell, with the event on stdin.
// So no command may be a shell itself, and each must be safe to read as shell text.
//
// The hooks name the plugin's folder as $CLAUDE_PLUGIN_ROOT, without braces: with them,
// a client pastes the path into the command line, and the shell runs any $(...) in it.
const (
	hooksFile   = "hooks/hooks.json"
	serversFile = ".mcp.json"

	shimServerCommand = "${CLAUDE_PLUGIN_ROOT}/bin/lcp-configure"
	shimHookCommand   = `exec "$CLAUDE_PLUGIN_ROOT/bin/lcp-configure"`
)

// plainWindowsPath matches a path that is one word, with no quoting, in Git Bash, PowerShell and cmd.
var plainWindowsPath = safetext.Pattern(`^[A-Za-z]:/[\pL\pN_./-]+$`)

// useBinary makes the registered commands start binary directly.
func useBinary(files map[string]string, system host.OS, binary string) {
	hooks, servers := Dir+"/"+hooksFile, Dir+"/"+serversFile
	var replacements []string
	for _, name := range []string{"session-start", "pre-tool-use"} {
		replacements = append(replacements, commandField(shimHookCommand+" hook "+name), hookFields(system, binary, name))
	}
	files[hooks] = strings.NewReplacer(replacements...).Replace(files[hooks])
	// Elsewhere the server keeps the shim, which reports a missing binary.
	if system == host.Windows {
		files[servers] = strings.Replace(files[servers], commandField(shimServerCommand), commandField(binary), 1)
	}
}

// hookFields returns the JSON fields that run one hook of binary.
func hookFields(system host.OS, binary, name string) string {
	args := " hook " + name
	if system != host.Windows {
		// Skipping the shim saves starting a second shell. Clients replace ${...} even inside quotes.
		quoted := strings.ReplaceAll(shellescape.Quote(binary), "${", "$''{")
		return commandField("test -x " + quoted + " && exec " + quoted + args + "; " + shimHookCommand + args)
	}
	// Shells start slowly on Windows. With its args dropped, the binary takes the hook's name from the event.
	if path := strings.ReplaceAll(binary, `\`, "/"); plainWindowsPath().MatchString(path) {
		return commandField(path) + `, "args": ["hook", "` + name + `"]`
	}
	// Not PowerShell's "&" operator: in bash that is a syntax error, whose exit code 2 blocks the write.
	return commandField("Set-Alias lcp-configure-hook "+powerShellString(binary)+"; lcp-configure-hook"+args) + `, "shell": "powershell"`
}

// powerShellString quotes text for PowerShell. The result is also one literal word in bash.
func powerShellString(text string) string {
	return "'" + regexp.MustCompile(`['‘’‚‛]`).ReplaceAllString(text, "$0$0") + "'"
}

func commandField(command string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(command) // a string always encodes
	return `"command": ` + strings.TrimSpace(quoted.String())
}

// UnsafeHooks returns the hooks file of the plugin in dir if one of its hooks
// is unsafe without its arguments, as those of version 0.1.0 are.
func UnsafeHooks(dir string) (path string, unsafe bool) {
	path = filepath.Join(dir, hooksFile)
	data, _ := safefile.Read(path, maxFileSize)
	for _, hook := range gjson.GetBytes(data, "hooks.@values.@flatten.#.hooks|@flatten").Array() {
		if hook.Get("args").Exists() && !plainWindowsPath().MatchString(hook.Get("command").Str) {
			return path, true
		}
	}
	return "", false
}
