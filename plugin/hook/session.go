package hook

import (
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/project"
)

// SessionStart seeds a project that has no config from the plugin's options, tells the
// user if lcp cannot start, and forgets old conversations. It runs no program.
func SessionStart(h host.Host, projectDir string) *Reply {
	defer pruneMarkers(h)
	if project.KnownGood(h, projectDir) {
		return nil
	}
	var messages []string
	opened := time.Now()
	survey := project.Open(h, projectDir)
	if seed(survey) {
		messages = append(messages, seededMessage)
		survey = project.Open(h, projectDir)
	}
	project.Remember(survey, opened)
	if failure := project.StartFailure(survey); failure != "" && !switchedOff(h, projectDir) {
		messages = append(messages, failure, "Or type /lcp:configure.")
	}
	if len(messages) == 0 {
		return nil
	}
	return &Reply{SystemMessage: strings.Join(messages, "\n")}
}

// switchedOff reports whether the user has disabled the server under /mcp. It reads a file that can be large, so it is asked last.
func switchedOff(h host.Host, projectDir string) bool {
	return claude.ReadState(h, projectDir).PluginServerOff
}
