package cli_test

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

func TestDoctorIsCalmWhenAllIsWell(t *testing.T) {
	box := centralCase(t)
	result := box.Run("doctor")
	if result.Code != 0 || result.Stderr != "" || strings.Count(result.Stdout, "\n") > 8 || !strings.Contains(result.Stdout, "scanned demo 1.4") {
		t.Errorf("got %+v", result)
	}
}

func TestDoctorJSONHoldsBothRolesAndOnRequestTheCommands(t *testing.T) {
	box := centralCase(t)
	report := gjson.Parse(box.Run("doctor", "--json").Stdout)
	for path, want := range map[string]string{
		"ok": "true", "config": "null", "launcher.version": `"2.0.1"`, "launcher.source": `"on PATH"`,
		"scan.python": `"` + box.Path(".venv/bin/python") + `"`, "findings": "[]", "commands": "",
	} {
		if got := report.Get(path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	verbose := gjson.Parse(box.Run("doctor", "--json", "--verbose").Stdout)
	if verbose.Get(`commands.#(command%"*serve-all*").seconds`).Float() <= 0 {
		t.Errorf("the server's start is missing from %s", verbose.Raw)
	}
}

func TestDoctorExitsByItsGravestFinding(t *testing.T) {
	box := centralCase(t)
	for _, c := range []struct {
		config           string
		full, configOnly int
	}{
		{`{"expose": ["demo"]}`, 0, 0},
		{`{"expose": ["demo"],}`, 0, 1},
		{`{"registries": ["file:///srv"]}`, 0, 1},
		{`{"scan_python": "~/gone/bin/python"}`, 1, 0},
		{`{"expose": [`, 1, 1},
	} {
		box.Write(projectFile, c.config)
		for line, code := range map[string]int{"doctor": c.full, "doctor --config-only": c.configOnly} {
			args := strings.Fields(line)
			text, document := box.Run(args...), box.Run(append(args, "--json")...)
			if text.Code != code || document.Code != code || gjson.Get(document.Stdout, "ok").Bool() != (code == 0) {
				t.Errorf("%v on %s: want %d, got %+v and %+v", args, c.config, code, text, document)
			}
		}
	}
}

func TestDoctorConfigOnlyRunsNothing(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	program := box.Script(box.Home+"/program", "touch "+box.Home+"/ran")
	box.Write(projectFile, `{"command": "`+program+`", "scan_python": "`+program+`"}`)
	before := probetest.Snapshot(t, box.Root)
	if result := box.Run("doctor", "--config-only"); result.Code != 0 || probetest.Snapshot(t, box.Root) != before {
		t.Errorf("something ran or was written: %+v", result)
	}
}

func TestDoctorShowsProgressOnATerminalAndErasesIt(t *testing.T) {
	box := centralCase(t)
	screen, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	cmd := box.Command("doctor", "--json")
	cmd.Stderr = tty
	shown := make(chan []byte)
	go func() {
		text, _ := io.ReadAll(screen) // it ends in an error once the terminal closes
		shown <- text
	}()
	document, err := cmd.Output()
	_ = tty.Close()
	if text := string(<-shown); err != nil || !gjson.ValidBytes(document) || !strings.Contains(text, "handshake") || !strings.HasSuffix(text, "\r\x1b[K") {
		t.Errorf("got %v, stderr %q and stdout %s", err, text, document)
	}
}
