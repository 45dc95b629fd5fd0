// Package install plans the ways to get a working lcp, and runs installers.
package install

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"lcp-configure/config/shell"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
)

// Plan is one way to get a working lcp.
type Plan struct {
	Label  string
	Script shell.Script
	// InProject says that it changes the project's own environment.
	InProject bool
	// Newest is the environment that gets the index's newest release, if one does. For a tool, only its Manager is known.
	Newest *locate.Env
}

// Planner plans installs for one project.
type Planner struct {
	*probe.Survey
	// Scanned is the scan interpreter of the launch, if it had one.
	Scanned *probe.Interpreter
	// PassedOver are the launchers that failed, which may be repairable.
	PassedOver []probe.Attempt
}

// Plans lists the ways to get a working lcp, best first. Those that change the project's environment come last.
func (p Planner) Plans() []Plan {
	var all []Plan
	for _, attempt := range p.PassedOver {
		if plan, found := p.InPlace(attempt); found {
			all = append(all, plan)
		}
	}
	if !p.NewestIsTooOld() {
		all = append(all, p.freshInstalls()...)
	}
	own := p.Project.Own
	repairsProject := slices.ContainsFunc(all, func(plan Plan) bool { return plan.InProject })
	if own != nil && AcceptsLCP(*own) && !p.projectPins(*own, "lcp") && !repairsProject {
		_, upgrade := library.InstalledVersion(own.SitePackages(), "lcp")
		script := p.Requirement(*own, upgrade, "lcp")
		all = append(all, Plan{Label: "Install lcp into the project's environment", Script: script, InProject: true})
	}
	var plans []Plan
	for _, inProject := range []bool{false, true} {
		for _, plan := range all {
			listed := slices.ContainsFunc(plans, func(other Plan) bool { return reflect.DeepEqual(other.Script, plan.Script) })
			if plan.InProject == inProject && !listed {
				plans = append(plans, plan)
			}
		}
	}
	return plans
}

// AcceptsLCP is false of a base install, which the system may manage, and of a Python that lcp refuses.
func AcceptsLCP(env locate.Env) bool {
	return env.Layout != locate.BaseInstall && !env.Throwaway && env.Fault == nil && !PythonTooOld(env)
}

// PythonTooOld reports whether lcp refuses the Python of env.
func PythonTooOld(env locate.Env) bool {
	return env.Version != "" && !probe.PythonAtLeast(env.Version, 3, 10)
}

// InPlace upgrades an lcp that is too old, or reinstalls a damaged one, in its environment.
func (p Planner) InPlace(attempt probe.Attempt) (plan Plan, found bool) {
	l, env, scriptOnly := attempt.Launcher, p.environmentOf(attempt.Launcher), false
	switch attempt.Failure.Kind {
	case probe.StaleScript, probe.CopiedScript:
		env, scriptOnly = p.scriptEnvironment(l.Argv[0]), true
	case probe.TooOld, probe.Crashed:
	case probe.NotInstalled:
		if l.Form != probe.Script {
			return plan, false
		}
	default:
		return plan, false
	}
	if l.Origin == probe.FromDownload || !AcceptsLCP(env) || p.BelongsElsewhere(env) || p.isNewestAndTooOld(attempt) {
		return plan, false
	}
	plan = Plan{Label: "Reinstall lcp in " + p.Host.Shorten(p.Dir, env.Root), InProject: p.Project.Owns(env)}
	switch {
	case attempt.Failure.Kind != probe.TooOld:
		plan.Script = p.reinstall(env, attempt.Failure, scriptOnly)
	case !p.projectPins(env, "lcp"):
		plan.Label, plan.Script = "Upgrade lcp in "+p.Host.Shorten(p.Dir, env.Root), p.Requirement(env, true, "lcp")
		if len(p.pins(env)) == 0 { // a pin may hold lcp back
			plan.Newest = &env
		}
	}
	return plan, len(plan.Script) > 0
}

// environmentOf inspects the private install, of which a launcher has only the path.
func (p Planner) environmentOf(l probe.Launcher) locate.Env {
	if l.Origin == probe.FromPrivate && l.Env.Python != "" {
		return locate.Inspect(p.Host, l.Env.Python)
	}
	return l.Env
}

// BelongsElsewhere is true of another project's environment, and of another tool's. No fix may change those.
func (p Planner) BelongsElsewhere(env locate.Env) bool {
	switch {
	case p.servesProject(env):
		return false
	case env.Isolated():
		return !strings.HasPrefix(filepath.Base(env.Root), "lcp")
	}
	return p.isActivated(env) || env.HasProject(p.Host)
}

func (p Planner) isActivated(env locate.Env) bool {
	return slices.ContainsFunc(p.Project.Active, func(active locate.Env) bool { return locate.SameEnv(env, active) })
}

// reinstall writes lcp and the packages that its failure names again, at the
// same versions, and then adds whatever lcp requires and lacks.
func (p Planner) reinstall(env locate.Env, failure *probe.Failure, scriptOnly bool) (commands shell.Script) {
	if script := env.ToolReinstall(); script != nil {
		return script
	}
	requirement := "lcp"
	var damaged []*library.Distribution
	for _, pkg := range library.Distributions(env.SitePackages()) {
		isLCP := strings.EqualFold(pkg.Name, "lcp")
		if isLCP {
			requirement = ExactRequirement(pkg)
		}
		if pkg.Source == "" && (isLCP || !scriptOnly && namedInFailure(pkg, failure)) {
			damaged = append(damaged, pkg)
		}
	}
	if len(damaged) > 0 {
		commands = p.ReinstallExactly(env, damaged...)
	}
	if scriptOnly && len(commands) > 0 {
		return commands
	}
	return append(commands, p.Requirement(env, false, requirement)...)
}

// namedInFailure reports whether a traceback passes through the package, or fails to import it.
func namedInFailure(pkg *library.Distribution, failure *probe.Failure) bool {
	return failure.Run != nil && slices.ContainsFunc(pkg.Imports, func(name string) bool {
		path, quoted := filepath.Join(pkg.Dir, name), "'"+name
		mentions := []string{path + string(filepath.Separator), path + ".", quoted + "'", quoted + "."}
		return slices.ContainsFunc(mentions, func(mention string) bool { return strings.Contains(failure.Run.Stderr, mention) })
	})
}

// scriptEnvironment is the environment that holds a script, whatever its first line says.
func (p Planner) scriptEnvironment(script string) locate.Env {
	if target, err := filepath.EvalSymlinks(script); err == nil {
		if python, found := p.Host.ProgramIn(filepath.Dir(target), "python"); found {
			return locate.Inspect(p.Host, python)
		}
	}
	return locate.Env{}
}

// servesProject is true of the project's environments and of the scanned one.
func (p Planner) servesProject(env locate.Env) bool {
	return p.Project.Owns(env) || p.Scanned != nil && locate.SameEnv(env, p.Scanned.Env)
}
