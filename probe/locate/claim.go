package locate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// rank is the strength of a claim; lower is stronger.
type rank int

const (
	pointed         rank = iota // a manager's setting names it
	managed                     // the manager whose files are here would use it
	missingPointed              // a setting names one that is not there
	inTree                      // it lies in the folder
	named                       // kept elsewhere under the project's name or hash; as good as inTree
	missingLocked               // a lock file's environment is not there
	missingDeclared             // nor is that of a mere manifest
	spare                       // one of the project's, but not the default
	interpreterOnly             // says which Python, not which packages; yields to an activated environment
)

func (r rank) equals(other rank) bool {
	return r == other || min(r, other) == inTree && max(r, other) == named
}

// claim is one reason to think that an environment is a folder's.
type claim struct {
	Env
	rank        rank
	owner       string // the folder whose files make the claim
	takesActive bool   // missing, but its manager would use an activated environment
}

func (c claim) missing() bool { return c.Fault != nil && c.Fault.Kind == NotCreated }

func (c claim) vacant() bool { return c.missing() || c.Fault != nil && c.Fault.Kind == DanglingLink }

// evidence is what a manager knows about an environment before looking for it.
type evidence struct {
	manager     Manager
	rank        rank // if it is there
	ifMissing   rank
	source      string
	marker      string // what shows that there should be one, such as "poetry.lock"; "" if nothing does
	pointer     string
	takesActive bool
	commands
}

// lockedIf ranks a missing environment by whether its manager has a lock file here.
func lockedIf(locked bool) rank {
	if locked {
		return missingLocked
	}
	return missingDeclared
}

// found claims the environment at root, if there is one.
func (f *folder) found(root string, ev evidence) []claim {
	e, found := inspectRoot(f.Host, root)
	if !found {
		_, _, err := listSome(root, 1)
		f.note(root, err)
		return nil
	}
	return f.claim(e, ev)
}

func (f *folder) claim(e Env, ev evidence) []claim {
	if e.Isolated() {
		f.skip(e.Root, "a tool's own environment, so not the project's")
		return nil
	}
	if e.Layout == CondaPrefix && e.Version == "" && !host.Exists(e.Python) {
		f.skip(e.Root, "a conda environment without Python")
		return nil
	}
	if e.Fault != nil {
		e.Fault.withRepair(f.Host, ev.repair(f.Host, e, f.dir))
		if e.Fault.Kind == OtherMachine { // one made for this machine comes first
			ev.rank = max(ev.rank, missingDeclared)
		}
	}
	return f.claimAsIs(e, ev)
}

// claimAsIs keeps the repair that e's fault already has.
func (f *folder) claimAsIs(e Env, ev evidence) []claim {
	e.Manager, e.Source, e.Pointer = cmp.Or(ev.manager, e.Manager), ev.source, cmp.Or(f.linkTo(e.Root), ev.pointer)
	return []claim{{Env: e, rank: ev.rank, owner: f.dir}}
}

// expect claims the environment at root, or else its absence.
func (f *folder) expect(root string, ev evidence) []claim {
	claims := f.found(root, ev)
	if len(claims) > 0 || host.Exists(filepath.Join(root, "conda-meta", "history")) {
		return claims
	}
	return f.absent(root, ev)
}

// absent claims that an environment has yet to be made; root is "" if its place is unknown.
func (f *folder) absent(root string, ev evidence) []claim {
	if ev.marker == "" {
		return nil
	}
	detail := fmt.Sprintf("%s in %s calls for an environment that %s has not created", ev.marker, f.dir, ev.manager)
	if root != "" {
		detail += " at " + root
	}
	fault := &Fault{Kind: NotCreated, Path: cmp.Or(root, f.dir), Detail: detail}
	script := ev.create
	if isLink(root) && !isDir(root) { // managers refuse to replace it
		fault.Detail += ", where a link leads nowhere"
		script = append(shell.Remove(f.OS, root), script...)
	}
	e := Env{Root: root, Manager: ev.manager, Source: ev.source, Fault: fault.withRepair(f.Host, repair{script: script})}
	return []claim{{Env: e, rank: ev.ifMissing, owner: f.dir, takesActive: ev.takesActive}}
}

// linkTo returns the link in this folder through which root is reached, if any.
func (f *folder) linkTo(root string) (link string) {
	for path := root; path != f.dir && host.Within(f.dir, path); path = filepath.Dir(path) {
		if isLink(path) {
			link = path
		}
	}
	return link
}

// claims asks every manager, and returns one claim per environment, best first.
func (f *folder) claims() []claim {
	var claims []claim
	var seen fileSet
	for _, m := range managers() {
		if m.claims == nil {
			continue
		}
		for _, c := range m.claims(f) {
			i := -1
			if identity, err := c.identity(); err != nil || !seen.add(identity) {
				i = slices.IndexFunc(claims, c.sameAs)
			}
			if i < 0 {
				claims = append(claims, c)
			} else {
				claims[i].merge(c)
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.rank, b.rank) })
	return claims
}

func (c claim) sameAs(other claim) bool {
	if c.missing() || other.missing() {
		return c.Root != "" && c.Root == other.Root && c.vacant() && other.vacant()
	}
	return SameEnv(c.Env, other.Env)
}

func (c *claim) merge(other claim) {
	if other.rank < c.rank && c.rank != managed && c.rank != missingLocked {
		*c, other = other, *c // a lock file's manager gives the name and the fix; else the stronger claim does
	}
	c.rank = min(c.rank, other.rank)
	if c.Pointer != "" && other.Pointer == "" { // take the path that needs no trust
		c.Root, c.Python, c.Pointer = other.Root, other.Python, ""
	}
}
