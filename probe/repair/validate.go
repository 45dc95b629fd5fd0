package repair

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

// Refusal is a program that the person named and that failed its probe.
type Refusal struct {
	Key     config.Key
	Path    string
	Failure *probe.Failure
}

func (r Refusal) Error() string {
	text := fmt.Sprintf("%s cannot be used as %s: %s", r.Path, r.Key, r.Failure.Summary)
	if r.Key == config.KeyPython && r.Failure.Kind == probe.NotInstalled {
		text += "; to have its libraries described, which needs no lcp in it, set scan_python"
	}
	return text
}

// ProbePrograms probes, concurrently, the programs that the person has set.
func (c *Change) ProbePrograms(ctx context.Context) []Refusal {
	survey, programs := c.Survey(), c.programs()
	refusals := make([]Refusal, len(c.named))
	var probing sync.WaitGroup
	for i, key := range c.named {
		if path, set := programs[key]; set {
			probing.Go(func() { refusals[i] = Refusal{Key: key, Path: path, Failure: probeAs(ctx, survey, key, path)} })
		}
	}
	probing.Wait()
	return slices.DeleteFunc(append(refusals, c.movedScan()), func(r Refusal) bool { return r.Failure == nil })
}

// movedScan refuses a "python" that would take the scan from the project's own
// environment for good, only because that one cannot be named beside it yet.
func (c *Change) movedScan() Refusal {
	fault, file := c.before.Project.Fault, c.Draft.File()
	if !c.Draft.MovesScan() || len(c.Draft.Changes()) == 0 {
		return Refusal{}
	}
	summary := fmt.Sprintf(`as "python" in a project's file it would be scanned in place of the project's environment, `+
		`and %s; fix that first, or set scan_python`, fault.Detail)
	failure := &probe.Failure{Kind: probe.BrokenEnv, Fault: fault, Summary: summary}
	return Refusal{Key: config.KeyScanPython, Path: file.Resolve(file.Settings.Python), Failure: failure}
}

// checkRegistries refuses a new entry that is no address. One that a config file
// already holds may stay or be carried over; doctor reports that.
func (c *Change) checkRegistries(was, now []string) error {
	for _, entry := range now {
		holdsIt := func(file *config.File) bool { return slices.Contains(file.Settings.Registries, entry) }
		_, isWeb := doctor.WebAddress(entry)
		if !isWeb && !slices.Contains(was, entry) && !slices.ContainsFunc(c.before.Config.Files(), holdsIt) {
			const message = "a registry must be an http:// or https:// address; lcp reads no other" // the entry may hold a token
			return &config.Problem{Code: config.CodeBadValue, Severity: config.SeverityFatal, Key: config.KeyRegistries, Message: message}
		}
	}
	return nil
}

func probeAs(ctx context.Context, survey *probe.Survey, key config.Key, path string) (failure *probe.Failure) {
	switch key {
	case config.KeyCommand:
		_, failure = survey.ProbeLauncher(ctx, probe.ProgramLauncher(survey.Host, path, probe.FromConfig, ""))
	case config.KeyPython:
		_, failure = survey.ProbeLauncher(ctx, probe.ModuleLauncher(survey.InterpreterAt(key, path, "").Env, probe.FromConfig))
	default:
		_, failure = survey.ProbeInterpreter(ctx, survey.InterpreterAt(key, path, ""))
	}
	return failure
}

var refused = doctor.Define(doctor.Kind{
	Code: "setting-refused", Severity: doctor.Error, Topic: doctor.TopicConfig,
	Meaning: "Nothing was written, because a program that was named fails its probe or the file would still be broken.",
})

// Blockers are the reasons not to save the change, as findings. Saving is
// safe only if there is none and the draft has no fatal problem.
func (c *Change) Blockers(ctx context.Context) []doctor.Finding {
	if problem := c.Draft.File().Fatal(); problem != nil {
		known := c.before.ConfigProblem()
		if known != nil && known.Code == problem.Code && c.before.Config.Active.Path == c.Draft.File().Path {
			return nil // doctor names it, with its line
		}
		var fix doctor.Fix
		if c.Draft.NeedsRebuild() {
			fix = doctor.Remedy{Global: c.scope == config.ScopeGlobal, Rebuild: true}
		}
		return []doctor.Finding{refused.Found(fmt.Sprintf("%s would not be usable: %v.", c.Draft.Path(), problem), fix)}
	}
	var findings []doctor.Finding
	for _, refusal := range c.ProbePrograms(ctx) {
		fix := doctor.RerunWith("discover")
		if request := refusal.Failure.Pending; request != nil {
			fix = doctor.Approve{Pending: *request, ByPath: true}
		}
		if fault := refusal.Failure.Fault; fault != nil && fault == c.before.Project.Fault {
			fix = doctor.RepairEnvironment(fault, fix)
		}
		finding := refused.Found(refusal.Error()+".", fix)
		finding.Key = refusal.Key
		findings = append(findings, finding)
	}
	return findings
}
