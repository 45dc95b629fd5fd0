package cli_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"lcp-configure/probe/probetest"
)

// replyFields are the names in the plugin's text that belong to replies, and not to the list of tools.
var replyFields = []string{
	"error", "import", "lcp_configure_warning", "other_import_names", "returns_classes", "source", "sub_project", "truncated",
}

// signature is a tool as one server offers it.
type signature struct {
	tool                string
	arguments, required []string
}

func signaturesOf(box *probetest.Sandbox) (signatures []signature) {
	client := box.Connect(box.Command("serve"))
	defer client.Close()
	for _, tool := range client.Request("tools/list", probetest.Object{}).Get("result.tools").Array() {
		s := signature{tool: tool.Get("name").Str, arguments: slices.Collect(maps.Keys(tool.Get("inputSchema.properties").Map()))}
		for _, name := range tool.Get("inputSchema.required").Array() {
			s.required = append(s.required, name.Str)
		}
		signatures = append(signatures, s)
	}
	return signatures
}

// servedSignatures lists what serve offers with no lcp, with lcp 2.x, and with that in a monorepo.
func servedSignatures(t *testing.T) []signature {
	t.Helper()
	box := probetest.New(t)
	rescue := signaturesOf(box)
	box.GlobalLCP(probetest.LCP{})
	single := signaturesOf(box)
	for _, name := range []string{"api", "worker"} {
		box.Write(name+"/pyproject.toml", "[project]\nname = '"+name+"'\n")
		box.Venv(name + "/.venv")
	}
	box.Commit("api/pyproject.toml", "worker/pyproject.toml")
	return slices.Concat(rescue, single, signaturesOf(box))
}

func wantNamedToolsToExist(t *testing.T, offered []signature) {
	t.Helper()
	within := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
	}
	for _, call := range pluginMentions(t, "`([a-z_]+\\([^`]*)\\)`") {
		tool, list, _ := strings.Cut(call, "(")
		given := strings.Split(list, ", ")
		accepts := func(s signature) bool {
			return s.tool == tool && within(s.arguments, given) && within(given, s.required)
		}
		if !slices.ContainsFunc(offered, accepts) {
			t.Errorf("no server accepts %s)", call)
		}
	}
	for _, word := range slices.Concat(pluginMentions(t, "`([a-z_]+)`"), pluginMentions(t, `mcp__plugin_lcp_lcp__(\w+)`)) {
		names := func(s signature) bool { return s.tool == word || slices.Contains(s.arguments, word) }
		if !slices.ContainsFunc(offered, names) && !slices.Contains(replyFields, word) {
			t.Errorf("%s is no tool, argument or field of a reply", word)
		}
	}
}

func TestPluginTextNamesRealToolsAndArguments(t *testing.T) {
	t.Parallel()
	old := probetest.New(t)
	old.Venv(".venv").InstallLCP(probetest.LCP{Release: probetest.V1})
	wantNamedToolsToExist(t, append(servedSignatures(t), signaturesOf(old)...))
}
