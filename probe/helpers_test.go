package probe_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
	"lcp-configure/probe/proc"
)

func newBox(t *testing.T) *probetest.Sandbox {
	t.Helper()
	t.Parallel()
	return probetest.New(t)
}

func look(box *probetest.Sandbox) *probe.Survey { return discover(box.Host(), box.Project) }

func configure(box *probetest.Sandbox, format string, args ...any) {
	box.Write(".lcp-config.json", fmt.Sprintf(format, args...))
}

type server struct{ *proc.Process }

func (s server) Close() error {
	s.Stop(0)
	return s.Stdout.Close()
}

// handshake is the least that a Starter can be.
func handshake(ctx context.Context, plan probe.Plan) (server, *probe.Failure) {
	process, err := proc.Start(ctx, plan.Command(), nil)
	if err != nil {
		return server{}, probe.Explain(proc.Result{Command: plan.Command(), StartError: err})
	}
	started := server{process}
	defer context.AfterFunc(ctx, func() { started.Close() })()
	fmt.Fprintln(process.Stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
	if line, _ := bufio.NewReader(process.Stdout).ReadString('\n'); !strings.Contains(line, "serverInfo") {
		defer started.Close()
		return server{}, probe.Explain(process.Wait())
	}
	return started, nil
}

// patient never runs out of patience, so that a busy machine cannot change the outcome.
var patient = probe.LaunchOptions{Patience: time.Minute}

func launch(t *testing.T, box *probetest.Sandbox) probe.Outcome {
	t.Helper()
	return launchWith(t, box, patient)
}

func launchWith(t *testing.T, box *probetest.Sandbox, options probe.LaunchOptions) probe.Outcome {
	t.Helper()
	started, outcome := probe.Launch(t.Context(), look(box), options, handshake)
	if outcome.Plan != nil {
		started.Close()
	}
	return outcome
}

func mustPlan(t *testing.T, outcome probe.Outcome) probe.Plan {
	t.Helper()
	if outcome.Plan == nil {
		t.Fatalf("nothing started: config %v, scan %v, launchers %v", outcome.ConfigProblem, outcome.ScanFailure, kinds(outcome))
	}
	return *outcome.Plan
}

func kinds(outcome probe.Outcome) []probe.FailureKind {
	var kinds []probe.FailureKind
	for _, attempt := range outcome.PassedOver {
		kinds = append(kinds, attempt.Failure.Kind)
	}
	return kinds
}

func wantPassedOver(t *testing.T, outcome probe.Outcome, want ...probe.FailureKind) {
	t.Helper()
	if got := kinds(outcome); !slices.Equal(got, want) {
		t.Errorf("passed over %v, want %v", got, want)
	}
}

func wantLauncher(t *testing.T, outcome probe.Outcome, program string) {
	t.Helper()
	if got := mustPlan(t, outcome).Launcher.Argv[0]; got != program {
		t.Errorf("the launcher is %s, want %s", got, program)
	}
}

// envScript puts an lcp on PATH that is run by whichever python3 comes first there.
func envScript(t *testing.T, box *probetest.Sandbox, source string) {
	t.Helper()
	box.Write(filepath.Join(box.Bin, "lcp"), "#!/usr/bin/env python3\n"+source+"\n")
	if err := os.Chmod(filepath.Join(box.Bin, "lcp"), 0o755); err != nil {
		t.Fatal(err)
	}
}

// discover reads a project with its config file, or else the plugin's options.
func discover(h host.Host, dir string) *probe.Survey {
	lookup := config.Find(h, dir)
	if lookup.Active == nil {
		lookup.Active = config.FromOptions(h, dir)
	}
	return probe.Discover(probe.Request{Host: h, Dir: dir, Config: lookup})
}
