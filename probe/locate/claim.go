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
	activated        rank = iota // one of the project's, which the user's shell has chosen
	bySetting                    // a manager's setting names it
	byManager                    // the manager whose files are here would use it
	missingBySetting             // a setting names one that is not there
	byEditor                     // an editor's or a type checker's setting names it
	inTree                       // it lies in the folder
	byName                       // kept elsewhere, and tied to the folder by a name, a hash, a link or an install; equal to inTree
	nonDefault                   // one of the project's, but not the default
	missingLocked                // a lock file's environment is not there
	missingDeclared              // a manifest's environment is not there, or is another machine's
	brokenNonDefault             // one of the project's that is neither the default nor working
	offered                      // listed, but chosen only if it is activated
	interpreterOnly              // says which Python, not which packages
)

func (r rank) equals(other rank) bool {
	return r == other || min(r, other) == inTree && max(r, other) == byName
}

// claim is one reason to think that an environment is a folder's.
type claim struct {
	Env
	rank  rank
	owner string // the folder whose files make the claim
}

func (c claim) missing() bool { return c.Fault != nil && c.Fault.Kind == NotCreated }

// isDefault is true of an environment that exists, and is the one that the project would use.
func (c claim) isDefault() bool { return !c.missing() && c.rank < nonDefault }

func (c claim) hasNoFiles() bool {
	return c.missing() || c.Fault != nil && c.Fault.Kind == DanglingLink
}

// claimSpec describes the claim to make on an environment, whether it is found or missing.
type claimSpec struct {
	manager    Manager
	rank       rank // if it is there
	ifMissing  rank
	source     string
	marker     string // what shows that there should be one, such as "poetry.lock"; "" if nothing does
	pointer    string
	noUserSite bool // its manager sets PYTHONNOUSERSITE for it
	commands
}

// missingRank ranks a missing environment by whether its manager has a lock file here.
func missingRank(locked bool) rank {
	if locked {
		return missingLocked
	}
	return missingDeclared
}

// found claims the environment at root, if there is one.
func (f *folder) found(root string, spec claimSpec) []claim {
	e, found := inspectRoot(f.Host, root)
	if !found {
		_, _, err := listSome(root, 1)
		f.skipOnError(root, err)
		return nil
	}
	return f.claim(e, spec)
}

func (f *folder) claim(e Env, spec claimSpec) []claim {
	if e.Isolated() {
		f.skip(e.Root, "a tool's own environment, so not the project's")
		return nil
	}
	if e.Layout == CondaPrefix && e.Version == "" && !host.Exists(e.Python) {
		f.skip(e.Root, "a conda environment without Python")
		return nil
	}
	if e.Fault != nil {
		if spec.rank == nonDefault { // the missing default is the one to make
			spec.rank = brokenNonDefault
		}
		if spec.installInto == nil {
			spec.installInto = func(root string) shell.Script { return f.fill(e, root) }
		}
		e.Fault.withRepair(spec.repair(f.Host, e, f.dir))
	}
	return f.claimAsIs(e, spec)
}

// claimAsIs keeps the repair that e's fault already has.
func (f *folder) claimAsIs(e Env, spec claimSpec) []claim {
	e.Manager, e.Source, e.Pointer = cmp.Or(spec.manager, e.Manager), spec.source, cmp.Or(f.linkTo(e.Root), spec.pointer)
	e.NoUserSite = e.NoUserSite || spec.noUserSite
	return []claim{{Env: e, rank: spec.rank, owner: f.dir}}
}

// expect claims the environment at root, or else its absence.
func (f *folder) expect(root string, spec claimSpec) []claim {
	claims := f.found(root, spec)
	if len(claims) > 0 || host.Exists(filepath.Join(root, "conda-meta", "history")) {
		return claims
	}
	return f.absent(root, spec)
}

// absent claims that an environment has yet to be made; root is "" if its place is unknown.
func (f *folder) absent(root string, spec claimSpec) []claim {
	if spec.marker == "" {
		return nil
	}
	detail := fmt.Sprintf("%s in %s calls for an environment that %s has not created", spec.marker, f.dir, spec.manager)
	if root != "" {
		detail += " at " + root
	}
	fault := &Fault{Kind: NotCreated, Path: cmp.Or(root, f.dir), Detail: detail}
	script := spec.create
	if isLink(root) && !isDir(root) { // managers refuse to replace it
		fault.Detail += ", where a link leads nowhere"
		script = append(shell.Remove(f.OS, root), script...)
	}
	e := Env{Root: root, Manager: spec.manager, Source: spec.source, Fault: fault.withRepair(repair{script: script})}
	return []claim{{Env: e, rank: spec.ifMissing, owner: f.dir}}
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
	if f.claimed == nil {
		var claims []claim
		if changed, file := f.withVariables(); changed != nil {
			claims = changed.askManagers()
			for i := range claims {
				claims[i].Pointer = cmp.Or(claims[i].Pointer, file)
			}
		}
		f.claimed = mergeClaims(append(claims, f.askManagers()...))
	}
	return f.claimed
}

func (f *folder) askManagers() (claims []claim) {
	for _, m := range managers() {
		if m.claims != nil {
			claims = append(claims, m.claims(f)...)
		}
	}
	return claims
}

// addClaims merges two lists, of which the first is already merged.
func addClaims(merged, more []claim) []claim {
	if len(more) == 0 {
		return merged
	}
	return mergeClaims(slices.Concat(merged, more))
}

// mergeClaims returns one claim per environment, best first. It is never nil.
func mergeClaims(all []claim) []claim {
	claims := []claim{}
	var seen fileSet
	for _, c := range all {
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
	// Another machine's environment is demoted after merging, so that its manager still gives the repair.
	for i, c := range claims {
		if c.Fault != nil && c.Fault.Kind == OtherMachine {
			claims[i].rank = max(c.rank, missingDeclared)
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.rank, b.rank) })
	return claims
}

func (c claim) sameAs(other claim) bool {
	if c.missing() || other.missing() {
		return c.Root != "" && c.Root == other.Root && c.hasNoFiles() && other.hasNoFiles()
	}
	return SameEnv(c.Env, other.Env)
}

func (c *claim) merge(other claim) {
	if other.rank < c.rank && other.rank != byEditor && c.rank != byManager && c.rank != missingLocked {
		*c, other = other, *c // a lock file's manager gives the name and the fix; else the stronger claim does
	}
	c.rank, c.NoUserSite = min(c.rank, other.rank), c.NoUserSite || other.NoUserSite
	if c.Pointer != "" && other.Pointer == "" { // take the path that needs no trust
		c.Root, c.Python, c.Pointer = other.Root, other.Python, ""
	}
}
