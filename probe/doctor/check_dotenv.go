package doctor

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"lcp-configure/config/safetext"
)

func init() { register(phaseFull, checkDotenv) }

var (
	dotenvSettings = Define(Kind{
		Code: "dotenv-fastmcp", Severity: Info, Topic: TopicLauncher,
		Meaning: "The project's `.env` has `FASTMCP_*` settings, which can crash lcp or make it open a port. " +
			"`serve` keeps it from reading them.",
	})
	dotenvUnreadable = Define(Kind{
		Code: "dotenv-unreadable", Severity: Info, Topic: TopicLauncher,
		Meaning: "The project's `.env` is encrypted or unreadable, which crashes lcp as it is imported. " +
			"`serve` keeps it from reading the file.",
	})
)

const (
	maxDotenv     = 1 << 20
	dotenvHandled = " serve keeps lcp from reading the file; a client that starts lcp itself does not."
)

var fastMCPName = safetext.Pattern(`(?im)^\s*(?:export\s+)?(FASTMCP_\w+)\s*=`)

// checkDotenv names variables only: the file's values are secrets.
func checkDotenv(_ context.Context, e *Evidence) []Finding {
	path := filepath.Join(e.Dir, ".env")
	// Reading a pipe, as secret managers mount, would block or prompt.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxDotenv {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil || !utf8.Valid(text) || bytes.ContainsRune(text, 0) {
		return []Finding{dotenvUnreadable.Found(".env cannot be read as text, which crashes FastMCP."+dotenvHandled, nil)}
	}
	var names []string
	for _, match := range fastMCPName().FindAllSubmatch(text, -1) {
		names = append(names, string(match[1]))
	}
	if len(names) == 0 {
		return nil
	}
	message := ".env sets " + clip(strings.Join(names, ", ")) + ", which FastMCP would apply to lcp." + dotenvHandled
	return []Finding{dotenvSettings.Found(message, EditFile{Path: path})}
}
