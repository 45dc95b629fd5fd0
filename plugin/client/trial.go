package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config"
	"lcp-configure/config/safetext"
	"lcp-configure/plugin/self"
	"lcp-configure/plugin/serve"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proc"
	"lcp-configure/probe/proof"
)

const dryRunTimeout = time.Minute

// trials tries entries against what works in the terminal, and starts each
// distinct server once.
type trials struct {
	survey *probe.Survey
	open   Opener
	// terminal is the plan that doctor proves by itself; nil if there is none to compare with.
	terminal func() *probe.Plan
	proofs   sync.Map // of func() error, by serverKey
}

func newTrials(ctx context.Context, survey *probe.Survey, open Opener) *trials {
	return &trials{survey: survey, open: open, terminal: sync.OnceValue(func() *probe.Plan {
		if !reflect.DeepEqual(open(survey.Host, survey.Dir).Settings, survey.Settings) { // a draft, which no entry would see
			return nil
		}
		_, outcome := probe.Launch(ctx, survey, probe.LaunchOptions{}, survey.DryRun)
		return outcome.Plan
	})}
}

// try asks the entry for its server's command line, and proves that.
func (t *trials) try(ctx context.Context, s invocation) doctor.Finding {
	argv := slices.Concat([]string{s.program}, s.args, []string{"--dry-run", "--json"})
	run := proc.Run(ctx, proc.Command{Argv: argv, Env: s.env.Environ(), Dir: s.workDir}, proc.Options{Timeout: dryRunTimeout})
	var dryRun serve.DryRun
	if !run.OK() || json.Unmarshal([]byte(run.Stdout), &dryRun) != nil || len(dryRun.Argv) == 0 {
		return t.failed(s, cmp.Or(gjson.Get(run.Stdout, "error").Str, probe.Explain(run).Summary))
	}
	survey := t.open(s.env, s.project)
	plan, sameRoles := planWithRoles(ctx, survey, dryRun)
	switch terminal := t.terminal(); {
	case !sameRoles:
		message := fmt.Sprintf("%s runs %s, which may start lcp differently than this %s does.", s.name(), s.program, self.Name)
		return otherBuild.Found(message, s.programFix(t.survey))
	case terminal.Scan.Origin != probe.FromServer && terminal.Scan.Origin != probe.FromPath &&
		!locate.SameEnv(plan.Scan.Env, terminal.Scan.Env):
		return t.wrongEnvironment(s, plan)
	case downloads(ctx, survey, plan.Launcher):
		return t.pinLauncher(s, wouldDownload.Found(fmt.Sprintf("%s does not see the lcp that works here, "+
			"so serve would download one.", s.Client.Title), nil))
	}
	if err := t.prove(ctx, s, plan); err != nil {
		return t.failed(s, err.Error())
	}
	return entryWorks.Found(s.name()+" works.", nil)
}

// planWithRoles plans the start of the launcher that a dry run chose.
// found is false if this build has no such launcher, or would scan another interpreter.
func planWithRoles(ctx context.Context, survey *probe.Survey, dryRun serve.DryRun) (plan probe.Plan, found bool) {
	for _, l := range survey.Launchers {
		if l.Form == probe.Shim { // a dry run names the program behind it
			l, _ = survey.ProbeLauncher(ctx, l)
		}
		if slices.Equal(l.Argv, dryRun.Launcher.Argv) {
			plan, failure := survey.PlanFor(ctx, l)
			return plan, failure == nil && (dryRun.Scan == nil || dryRun.Scan.Python == plan.Scan.Python)
		}
	}
	return plan, false
}

func downloads(ctx context.Context, survey *probe.Survey, l probe.Launcher) bool {
	if l.Form == probe.Cached {
		_, failure := survey.ProbeLauncher(ctx, l)
		return failure != nil
	}
	return l.Form == probe.Online
}

func (t *trials) prove(ctx context.Context, s invocation, plan probe.Plan) error {
	own := s.entry.env()
	key := serverKey(plan, own)
	if key == serverKey(*t.terminal(), own) {
		return nil
	}
	once, _ := t.proofs.LoadOrStore(key, sync.OnceValue(func() error {
		return proof.Prove(ctx, plan)
	}))
	return once.(func() error)()
}

// serverKey is equal for plans that start the same server. Any variable may
// matter to a wrapper; to Python only its own do, and those that an entry sets.
func serverKey(plan probe.Plan, set map[string]string) string {
	plan.Options.CacheDir = ""
	command := plan.Command()
	plain := plan.Launcher.Form == probe.Script || plan.Launcher.Form == probe.Module
	variables := slices.DeleteFunc(command.Env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		_, isSet := set[name]
		steersPython := slices.ContainsFunc([]string{"PYTHON", "LD_", "DYLD_", "FASTMCP_"},
			func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		return slices.Contains(sessionVariables, name) || plain && !isSet && !steersPython
	})
	return filecache.Hash(command.Argv, slices.Sorted(slices.Values(variables)))
}

func (t *trials) failed(s invocation, cause string) doctor.Finding {
	message := fmt.Sprintf("%s fails with that client's environment and working directory, "+
		"though lcp can start in this terminal.", s.name())
	for _, value := range s.entry.env() {
		if len(value) >= 8 && !strings.ContainsAny(value[:3], `/\`) { // a crash may print it
			cause = strings.ReplaceAll(cause, value, safetext.Masked)
		}
	}
	return t.pinLauncher(s, startFails.Found(message, nil,
		slices.DeleteFunc(strings.Split(cause, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })...))
}

// pinLauncher gives a finding the fix that names the terminal's launcher in the config.
func (t *trials) pinLauncher(s invocation, f doctor.Finding) doctor.Finding {
	l := t.terminal().Launcher
	switch {
	case len(s.entry.env()) > 0 || !s.env.CanBeProject(s.project):
		f.Fix = s.reconnectFix(t.survey)
	case l.Origin == probe.FromConfig || l.Origin == probe.FromDownload:
		f.Message += " Put what it needs of this terminal's variables into the entry."
		f.Fix = doctor.EditFile{Path: s.Path}
	case l.Form == probe.Module:
		return t.setLauncher(f, config.KeyPython, l.Argv[0])
	default:
		return t.setLauncher(f, config.KeyCommand, l.Argv[0])
	}
	return f
}

func (t *trials) setLauncher(f doctor.Finding, key config.Key, path string) doctor.Finding {
	if remedy, ok := doctor.LauncherRemedy(t.survey, key, path); ok {
		f.Fix = remedy
		return f
	}
	if fault := t.survey.Project.Fault; fault != nil { // the environment must exist before it can be pinned
		f.Fix = doctor.RepairEnvironment(fault, nil)
	}
	return f
}

func (t *trials) wrongEnvironment(s invocation, plan probe.Plan) doctor.Finding {
	wanted := t.terminal().Scan.Python
	f := scansElsewhere.Found(fmt.Sprintf("%s would describe the libraries of %s, not those of %s.",
		s.name(), s.host.Shorten(s.dir, cmp.Or(plan.Scan.Python, "lcp's own Python")), s.host.Shorten(s.dir, wanted)),
		s.reconnectFix(t.survey))
	if !s.env.CanBeProject(s.project) {
		f.Message, f.Severity = f.Message+" It names no project.", doctor.Warning
		return f
	}
	f.Fix = doctor.Remedy{Set: []doctor.Setting{{Key: config.KeyScanPython, Values: []string{wanted}}}}
	return f
}
