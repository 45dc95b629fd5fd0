package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/config/shell"
	"lcp-configure/probe/doctor"
)

const (
	failureCacheTTL = 15 * time.Minute
	maxLogsRead     = 20
	maxSlug         = 200 // Claude Code truncates a longer slug and appends a hash
	stderrLines     = 10
)

var (
	failureIsCached = doctor.Define(doctor.Kind{
		Code: "plugin-failure-cached", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "Claude Code remembers a failed start for 15 minutes, and does not try the plugin's server meanwhile.",
	})
	lastStartFailed = doctor.Define(doctor.Kind{
		Code: "plugin-last-failure", Severity: doctor.Info, Topic: doctor.TopicClient,
		Meaning: "Claude Code's log shows that its last start of the plugin's server failed here.",
	})
)

func (in inspection) failureCached() []doctor.Finding {
	if time.Since(in.state.FailedAt) >= failureCacheTTL {
		return nil
	}
	fix := doctor.RunScript{Label: "Delete the record of the failure", Script: shell.Run("rm", failureCache(in.Host)), FullPaths: true}
	if in.Host.OS == host.Windows {
		fix.Script = shell.Remove(in.Host.OS, failureCache(in.Host))
	}
	return []doctor.Finding{failureIsCached.Found(
		fmt.Sprintf("The plugin's server failed to start at %s, so until %s new Claude Code sessions may skip it, even once it is "+
			"repaired. Restarting does not help: type /mcp reconnect %s in the session, or delete the record.",
			in.state.FailedAt.Format("15:04"), in.state.FailedAt.Add(failureCacheTTL).Format("15:04"), PluginServerID),
		fix)}
}

// lastFailure quotes the stderr that Claude Code logs and never shows.
func (in inspection) lastFailure() []doctor.Finding {
	for _, path := range in.logs() {
		switch attempt := readLog(path); {
		case attempt.connected:
			return nil
		case attempt.failure != "":
			lines := strings.FieldsFunc(attempt.stderr, func(r rune) bool { return r == '\n' || r == '\r' })
			evidence := slices.Concat(lines[max(0, len(lines)-stderrLines):], []string{"log: " + path})
			return []doctor.Finding{lastStartFailed.Found("Claude Code's last start of the plugin's "+
				"server here failed: "+attempt.failure, nil, evidence...)}
		}
	}
	return nil
}

// logs lists the latest logs of the plugin's server in this project, newest first.
func (in inspection) logs() (paths []string) {
	root := filepath.Join(in.Host.UserCacheDir(), "claude-cli-nodejs")
	if in.Host.OS == host.Windows {
		root = filepath.Join(root, "Cache")
	}
	name := slug(workingDir(in.Dir))
	if len(name) > maxSlug {
		projects, _ := os.ReadDir(root)
		project, found := first(projects, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), name[:maxSlug]) })
		if found {
			name = project.Name()
		}
	}
	dir := filepath.Join(root, name, "mcp-logs-"+slug(PluginServerID))
	entries, _ := os.ReadDir(dir) // the names are timestamps
	for _, entry := range slices.Backward(entries[max(0, len(entries)-maxLogsRead):]) {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// slug is the folder name that Claude Code derives from text. It works on UTF-16 units, as JavaScript does.
func slug(text string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if '0' <= unit && unit <= '9' || 'a' <= unit|0x20 && unit|0x20 <= 'z' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	return string(name)
}

// attempt is the outcome of a log's last start. It is zero if the start was skipped.
type attempt struct {
	connected       bool
	failure, stderr string
}

func readLog(path string) (last attempt) {
	data, _ := safefile.Read(path, maxFileSize)
	var stderr string
	for line := range strings.Lines(string(data)) {
		entry := gjson.Parse(line)
		message := entry.Get("error").Str
		if text, isStderr := strings.CutPrefix(message, "Server stderr: "); isStderr {
			stderr += text
		} else if entry.Get("event").Str == "dial_failed" || strings.HasPrefix(message, "Connection failed") {
			last = attempt{failure: message, stderr: cmp.Or(stderr, last.stderr)}
			stderr = ""
		} else if strings.HasPrefix(entry.Get("debug").Str, "Successfully connected") {
			last = attempt{connected: true}
			stderr = ""
		}
	}
	return last
}
