package locate

import (
	"slices"

	"lcp-configure/config/host"
)

// Project is what the files say about a folder's Python environments.
type Project struct {
	Dir      string // as given
	Root     string // the folder that owns the environment or the manifest
	IsPython bool   // there is some sign of a Python project

	Own   *Env   // the one to scan; nil if there is none, or Fault is set
	Fault *Fault // its own is broken or not yet created, or several sub-projects have one

	Envs    []Env // all that the project's files lead to, best first, broken ones included
	Rivals  []Env // the others with a claim equal to Own's, or the choices of an Ambiguous fault
	Active  []Env // VIRTUAL_ENV, then a non-base CONDA_PREFIX, whether or not they are Own
	Strays  []Env // an empty .venv that uv made beside another manager's environment
	Skipped []Skip
}

// Find locates the environment of the project at dir, which must be absolute.
// It looks in dir, then upwards, then in sub-projects, then at what is activated.
// In the home and root folders only the last counts.
func Find(h host.Host, dir string) Project {
	s := newSearch(h)
	p := Project{Dir: dir, Root: dir, Active: s.active()}
	if h.CanBeProject(dir) {
		p.search(s.openWithParents(dir))
		p.IsPython = p.IsPython || len(p.Envs) > 0 || p.Fault != nil
	} else {
		p.chooseFallback(&folder{search: s, dir: dir}, nil)
	}
	p.Skipped = s.skipped
	return p
}

func (p *Project) search(start *folder) {
	top := start.top()
	owner, claims := p.lookUp(start)
	switch {
	case namesEnvironment(claims):
		p.choose(owner, claims)
	case p.chooseBelow(start, owner):
	case top != start && (owner == top || !owner.hasManifest()) && p.chooseBelow(top, top): // from docs/ or frontend/
	default:
		p.chooseFallback(owner, claims)
	}
}

// namesEnvironment reports whether claims say more than which Python version to use.
func namesEnvironment(claims []claim) bool {
	return len(claims) > 0 && claims[0].rank < interpreterOnly
}

// lookUp returns the nearest folder with decisive claims. Failing that, it
// returns the nearest with a manifest, and the nearest claims of any kind.
func (p *Project) lookUp(start *folder) (owner *folder, weak []claim) {
	for f := start; f != nil; f = f.parent {
		claims := f.claims()
		if namesEnvironment(claims) {
			return f, claims
		}
		if weak == nil {
			weak = claims
		}
		if owner == nil && f.hasManifest() {
			owner = f
		}
		p.IsPython = p.IsPython || f.isPython() && (f == start || f.inProject || f.hasManifest())
	}
	if owner == nil {
		owner = start
	}
	return owner, weak
}

// choose settles one folder's claims.
func (p *Project) choose(f *folder, claims []claim) {
	claims, p.Strays = withoutStrays(claims)
	p.list(claims)
	best := claims[0]
	p.Root = best.owner
	if p.chooseActivated(claims) {
		return
	}
	if best.missing() && best.usesActivated {
		for _, e := range p.usableActive() {
			if f.isTiedTo(e) {
				p.Own = &e
				return
			}
		}
	}
	if best.Fault != nil {
		p.Fault = best.Fault
		return
	}
	p.Own = &best.Env
	for _, c := range claims[1:] {
		if c.rank.equals(best.rank) && c.Fault == nil {
			p.Rivals = append(p.Rivals, c.Env)
		}
	}
}

func (p *Project) list(claims []claim) {
	for _, c := range claims {
		if !c.missing() {
			p.Envs = append(p.Envs, c.Env)
		}
	}
}

// chooseActivated lets the user's shell choose among the project's own environments.
func (p *Project) chooseActivated(claims []claim) bool {
	for _, active := range p.Active {
		i := slices.IndexFunc(claims, func(c claim) bool { return !c.missing() && SameEnv(c.Env, active) })
		if i < 0 {
			continue
		}
		e := claims[i].Env
		e.Source += ", activated"
		if e.Pointer != "" { // the user's own path to it needs no trust
			e.Root, e.Python, e.Pointer = active.Root, active.Python, ""
		}
		p.Envs = slices.Insert(slices.DeleteFunc(p.Envs, active.same), 0, e)
		if p.Root, p.Fault = claims[i].owner, e.Fault; e.Fault == nil {
			p.Own = &e
		}
		return true
	}
	return false
}

func (p *Project) usableActive() []Env {
	return slices.DeleteFunc(slices.Clone(p.Active), func(e Env) bool { return e.Fault != nil || e.Isolated() })
}

// chooseFallback serves a project with no environment of its own.
func (p *Project) chooseFallback(owner *folder, weak []claim) {
	p.Root = owner.dir
	if active := p.usableActive(); len(active) > 0 {
		p.Own = &active[0]
		p.list(weak)
	} else if len(weak) > 0 {
		p.choose(owner, weak)
	}
}
