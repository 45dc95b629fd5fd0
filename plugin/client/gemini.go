package client

import (
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
)

// Gemini CLI reads a project's file in the folder where it starts, and starts servers there.
var gemini = Client{
	Name:     "gemini",
	Title:    "Gemini CLI",
	Next:     "Start gemini again. It starts servers only in a folder that you trust.",
	settings: geminiHome,
	places: func(h host.Host, dir string) []Place {
		servers := jsonFile{parent: mcpServers, noBOM: true, noTrailingComma: true}
		return []Place{
			{Scope: Project, Path: filepath.Join(dir, ".gemini", "settings.json"), format: servers},
			{Scope: User, Path: filepath.Join(geminiHome(h), "settings.json"), format: servers},
		}
	},
	expansion:   asInShell,
	extraKeys:   geminiKeys{Env: forwarding(probe.NetworkVariables)},
	environment: withoutSecrets,
}

// geminiKeys forward the certificate, index and proxy variables, which Gemini CLI takes for secrets.
type geminiKeys struct {
	Env map[string]string `json:"env"`
}

var (
	geminiSecretName  = safetext.Pattern(`(?i)TOKEN|SECRET|PASSWORD|PASSWD|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT`)
	geminiSecretValue = safetext.Pattern(`(?i)(https?|ftp|smtp)://[^:\s]+:[^@\s]+@`)
)

// withoutSecrets is what Gemini CLI passes on. It adds the project's .env too, which is
// left out here: that may have come with the repository, and could make doctor run its code.
func withoutSecrets(terminal host.Host, entry Entry) host.Host {
	for _, variable := range terminal.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if !entry.forwards(name) && (geminiSecretName().MatchString(name) || geminiSecretValue().MatchString(value)) {
			terminal = terminal.Without(name)
		}
	}
	return terminal
}

func geminiHome(h host.Host) string {
	return filepath.Join(h.DirFrom("GEMINI_CLI_HOME", h.Home()), ".gemini")
}
