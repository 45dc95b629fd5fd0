package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/plugin"
	"lcp-configure/probe/probetest"
)

// benchHooks times the commands in the installed plugin's hooks.json against a
// Python script that does nothing but import what such a hook would.
func benchHooks(b bench) {
	box := b.machine(size{packages: 1})
	box.Write(".lcp-config.json", `{"command": "lcp"}`)
	box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "lcp")
	script := box.Write("../imports.py", "import json, re, pathlib\n")
	bare := box.Venv("../bare").Python // no installed package slows its start
	python := b.process(box, 0, func() *exec.Cmd { return box.Program(bare, script) })
	short, long := box.Write("../short.jsonl", "{}\n"), box.Write("../long.jsonl", strings.Repeat(strings.Repeat("x", 999)+"\n", 100_000))
	sessions := 0
	newSession := func() string { sessions++; return "session" + strconv.Itoa(sessions) }
	sameSession := func() string { return "session" }

	names := []string{"`pre-tool-use`, blocking a first write", "`pre-tool-use`, later writes", "the same, with a 100 MB transcript", "`session-start`"}
	m := medians(b.scale.quickRounds, python,
		b.printing(box, `"deny"`, b.hook(box, "PreToolUse", newSession, short)),
		b.process(box, 0, b.hook(box, "PreToolUse", sameSession, short)),
		b.process(box, 0, b.hook(box, "PreToolUse", sameSession, long)),
		b.process(box, 0, b.hook(box, "SessionStart", newSession, short)))
	header("Hook", "Time", "Python's imports", "Times faster")
	for i, name := range names {
		row(name, ms(m[i+1]), ms(m[0]), ratio(m[0], m[i+1]))
	}
}

func (b bench) hook(box *probetest.Sandbox, event string, session func() string, transcript string) func() *exec.Cmd {
	folder, bundle := plugin.Folder(box.Host()), plugin.For(box.Host().OS, b.binary)
	b.check(bundle.Write(folder))
	entry := gjson.Get(bundle.Files[plugin.Dir+"/hooks/hooks.json"], "hooks."+event+".0.hooks.0")
	return func() *exec.Cmd {
		input, err := json.Marshal(probetest.Object{
			"session_id": session(), "transcript_path": transcript, "hook_event_name": event,
			"tool_name": "Write", "tool_input": probetest.Object{"file_path": box.Path("a.py"), "content": "import package0000"},
		})
		b.check(err)
		cmd := box.Program("/bin/sh", "-c", entry.Get("command").Str)
		cmd.Env = append(cmd.Env, "CLAUDE_PLUGIN_ROOT="+filepath.Join(folder, plugin.Dir), "CLAUDE_PROJECT_DIR="+box.Project)
		cmd.Stdin = strings.NewReader(string(input))
		return cmd
	}
}

// seeding times the one session start that writes a config.
func (b bench) seeding(box *probetest.Sandbox) sample {
	return func() time.Duration {
		b.check(os.RemoveAll(box.Path(".lcp-config.json")))
		took := b.process(box, 0, func() *exec.Cmd {
			cmd := b.ours(box, "hook", "session-start")()
			cmd.Env = append(cmd.Env, "CLAUDE_PLUGIN_OPTION_LCPCOMMAND=lcp")
			return cmd
		})()
		b.check(os.Remove(box.Path(".lcp-config.json")))
		return took
	}
}
