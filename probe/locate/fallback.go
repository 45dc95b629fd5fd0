package locate

import (
	"iter"
	"slices"
)

// fallback is an environment that may stand in for the project's own.
type fallback struct {
	Env
	// general marks a Python that serves anything on the machine, so that only its packages speak for it.
	general bool
	// unrelated marks one that may have been made for other work.
	unrelated bool
	// listed marks one that the project's files lead to.
	listed bool
}

// chooseFallback serves a project that has no environment of its own on this machine.
func (pf projectFolder) chooseFallback(p *Project, claims []claim) {
	required := pf.requiresEnvironment(p.needs)
	var tried []Env
	for candidate := range pf.fallbacks(claims, p.needs, required) {
		if candidate.Fault != nil || candidate.Isolated() {
			continue
		}
		candidate.NoUserSite = candidate.NoUserSite || p.noUserSite
		if required && !pf.fits(p.needs, candidate) {
			tried = append(tried, candidate.Env)
			continue
		}
		if required {
			candidate.Source += "; it fits what the project declares"
		}
		if candidate.listed {
			p.Envs = slices.Insert(slices.DeleteFunc(p.Envs, candidate.same), 0, candidate.Env)
		}
		if !candidate.general && slices.ContainsFunc(pf.borrowed(), candidate.same) {
			p.MainCheckout = pf.top().mainCheckout()
		}
		p.Fallback, p.FallbackFits = &candidate.Env, required
		break
	}
	p.withoutOwn = pf.explain(p, pf.absence(claims, p.needs), tried)
	pin, pinned := pinnedPython(claims)
	switch {
	case p.Fallback != nil:
	case required:
		p.Fault = p.withoutOwn
	case pinned:
		p.Fault = pin.Fault
	}
	p.IsPython = p.IsPython || required
}

// fallbacks yields the candidates, best first. Each costs some reading, so they are found as needed.
// A folder that requires nothing has no way to judge PATH's Pythons; its launcher decides.
func (pf projectFolder) fallbacks(claims []claim, needs needs, required bool) iter.Seq[fallback] {
	return func(yield func(fallback) bool) {
		offer := func(kind fallback, envs ...Env) bool {
			return !slices.ContainsFunc(envs, func(e Env) bool {
				kind.Env = e
				return !yield(kind)
			})
		}
		var pins []Env
		for _, c := range claims {
			if c.rank == interpreterOnly {
				pins = append(pins, c.Env)
			}
		}
		listed := fallback{listed: true}
		more := offer(fallback{unrelated: true}, pf.active()...) && offer(listed, pf.borrowed()...) &&
			offer(fallback{unrelated: true, listed: true}, pf.enclosing()...) && offer(listed, pf.scriptEnvs(needs)...) &&
			offer(fallback{general: true, listed: true}, pins...)
		if more && required {
			offer(fallback{general: true}, pf.generalPythons()...)
		}
	}
}

// enclosing is the environment of the project above this one in the repository, if there is one.
func (f *folder) enclosing() []Env {
	if f.parent == nil || !f.parent.inProject {
		return nil
	}
	above := f.parent.lookUp()
	if !above.hasEnvironment() || above.claims[0].missing() {
		return nil
	}
	e := above.claims[0].Env
	e.Source = "the environment of " + above.dir
	return []Env{e}
}

// generalPythons are PATH's, with pyenv's shim replaced by the Python that it runs.
func (s *search) generalPythons() []Env {
	if s.general == nil {
		s.general = []Env{}
		for _, e := range PathPythons(s.Host) {
			if e.Shim && e.Manager == Pyenv {
				e = s.pyenvGlobal()
			}
			if e.Root != "" {
				s.general = append(s.general, e)
			}
		}
	}
	return s.general
}

func pinnedPython(claims []claim) (pin claim, found bool) {
	i := slices.IndexFunc(claims, func(c claim) bool { return c.rank == interpreterOnly })
	if i < 0 {
		return claim{}, false
	}
	return claims[i], true
}
