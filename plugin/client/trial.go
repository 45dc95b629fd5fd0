package client

import (
	"cmp"
	"context"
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
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proc"
)

const dryRunTimeout = time.Minute

// trials tries entries against what works in the terminal, and starts each
// distinct server once.
type trials struct {
	survey *probe.Survey
	// terminal is the plan that doctor proves by itself; nil if there is none to compare with.
	terminal func() *probe.Plan
	proofs   sync.Map // of func() error, by serverKey
}

func newTrials(ctx context.Context, survey *probe.Survey) *trials {
	return &trials{survey: survey, terminal: sync.OnceValue(func() *probe.Plan {
		var saved config.Settings
		if file := config.Find(survey.Host, survey.Dir).Active; file != nil {
			saved = file.Settings
		}
		if !reflect.DeepEqual(saved, survey.Settings) { // a draft, which no entry would see
			return nil
		}
		_, outcome := probe.Launch(ctx, survey, probe.LaunchOptions{}, survey.Rehearse)
		return outcome.Plan
	})}
}

// try asks the entry for its server's command line, and proves that.
func (t *trials) try(ctx context.Context, s invocation) doctor.Finding {
	dryRun := proc.Command{Argv: slices.Concat([]string{s.program}, s.args, []string{"--dry-run", "--json"}), Env: s.env.Environ(), Dir: s.workDir}
	run := proc.Run(ctx, dryRun, proc.Options{Timeout: dryRunTimeout})
	argv := Entry(run.Stdout).strings("argv")
	if !run.OK() || len(argv) == 0 {
		return t.failed(s, cmp.Or(gjson.Get(run.Stdout, "error").Str, probe.Explain(run).Summary))
	}
	survey := probe.Look(s.env, s.project)
	plan, understood := planOf(ctx, survey, argv)
	switch terminal := t.terminal(); {
	case !understood:
		return otherBuild.Found(fmt.Sprintf("%s runs %s, which starts lcp differently than this %s does.", s.name(), s.program, self.Name), s.programFix(t.survey))
	case terminal.Scan.Origin != probe.FromServer && terminal.Scan.Origin != probe.FromPath && !locate.SameEnv(plan.Scan.Env, terminal.Scan.Env):
		return t.wrongEnvironment(s, plan)
	case downloads(ctx, survey, plan.Launcher):
		return t.pinLauncher(s, wouldDownload.Found(fmt.Sprintf("%s does not see the lcp that works here, so serve would download one.", s.Client.Title), ""))
	}
	if err := t.prove(ctx, s, plan); err != nil {
		return t.failed(s, err.Error())
	}
	return entryWorks.Found(s.name()+" works.", "")
}

// planOf finds the plan behind a command line, for what the line does not say:
// how its launcher runs lcp, and whose packages it describes.
func planOf(ctx context.Context, survey *probe.Survey, argv []string) (plan probe.Plan, understood bool) {
	for _, l := range survey.Launchers {
		if len(argv) > len(l.Argv) && slices.Equal(argv[:len(l.Argv)], l.Argv) && argv[len(l.Argv)] == "serve-all" {
			plan, failure := survey.PlanFor(ctx, l)
			return plan, failure == nil && plan.Options.ScanPython == flagValue(argv, "--scan-python")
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
	proof, _ := t.proofs.LoadOrStore(key, sync.OnceValue(func() error {
		plan.Options.Preload = nil // they may be the project's own code
		_, err := doctor.Prove(ctx, plan.ProofCommand(), plan.ScanPython, plan.Options.Expose)
		return err
	}))
	return proof.(func() error)()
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
		steersPython := slices.ContainsFunc([]string{"PYTHON", "LD_", "DYLD_", "FASTMCP_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		return slices.Contains(sessionVariables, name) || plain && !isSet && !steersPython
	})
	return filecache.Hash(command.Argv, slices.Sorted(slices.Values(variables)))
}

func (t *trials) failed(s invocation, cause string) doctor.Finding {
	message := fmt.Sprintf("%s fails with that client's environment and working directory, though lcp can start in this terminal.", s.name())
	for _, value := range s.entry.env() {
		if len(value) >= 8 && !strings.ContainsAny(value[:3], `/\`) { // a crash may print it
			cause = strings.ReplaceAll(cause, value, safetext.Masked)
		}
	}
	return t.pinLauncher(s, startFails.Found(message, "", slices.DeleteFunc(strings.Split(cause, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })...))
}

// pinLauncher gives a finding the fix that names the terminal's launcher in the config.
func (t *trials) pinLauncher(s invocation, f doctor.Finding) doctor.Finding {
	l := t.terminal().Launcher
	switch {
	case len(s.entry.env()) > 0 || !s.env.CanBeProject(s.project):
		f.Fix = s.reconnectFix(t.survey)
	case l.Origin == probe.FromConfig || l.Origin == probe.FromDownload:
		f.Message += " Put what it needs of this terminal's variables into the entry."
		f.Fix = doctor.EditCommand(t.survey, s.Path)
	case l.Form == probe.Module: // python alone would also be scanned
		return t.remedied(f, doctor.Setting{Key: config.KeyPython, Values: l.Argv[:1]}, doctor.Setting{Key: config.KeyScanPython, Values: []string{t.terminal().Scan.Python}})
	default:
		return t.remedied(f, doctor.Setting{Key: config.KeyCommand, Values: l.Argv})
	}
	return f
}

func (t *trials) wrongEnvironment(s invocation, plan probe.Plan) doctor.Finding {
	wanted := t.terminal().Scan.Python
	f := scansElsewhere.Found(fmt.Sprintf("%s would describe the libraries of %s, not those of %s.",
		s.name(), s.host.Shorten(s.dir, cmp.Or(plan.Scan.Python, "lcp's own Python")), s.host.Shorten(s.dir, wanted)), s.reconnectFix(t.survey))
	if !s.env.CanBeProject(s.project) {
		f.Message, f.Severity = f.Message+" It names no project.", doctor.Warning
		return f
	}
	return t.remedied(f, doctor.Setting{Key: config.KeyScanPython, Values: []string{wanted}})
}

func (t *trials) remedied(f doctor.Finding, settings ...doctor.Setting) doctor.Finding {
	f.Remedy = &doctor.Remedy{Set: settings}
	f.Fix = doctor.Command(t.survey, f.Remedy.Args()...)
	return f
}
