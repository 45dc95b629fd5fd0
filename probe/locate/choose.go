package locate

import (
	"cmp"
	"slices"

	"lcp-configure/probe/library/declared"
)

// choose settles one project's environment: its own, else a fallback, else a fault.
func (pf projectFolder) choose() Project {
	p := Project{Dir: pf.dir, Root: pf.dir, Active: pf.active(), needs: pf.needs(), noUserSite: pf.hidesUserSite()}
	claims, strays := withoutStrays(pf.claims)
	claims, tied := pf.bestFirst(pf.activatedFirst(claims), p.needs)
	p.Strays, p.Envs, p.Rivals = strays, existing(claims), existing(tied)
	p.IsPython = len(claims) > 0
	switch {
	case len(claims) == 0 || claims[0].missing() || claims[0].rank > nonDefault:
		pf.chooseFallback(&p, claims)
	case claims[0].Fault == nil:
		p.Own = new(claims[0].Env)
	default:
		p.Fault = pf.explain(&p, claims[0].Fault, nil)
		p.withoutOwn = p.Fault
	}
	if chosen := p.Chosen(); chosen != nil && p.noUserSite {
		chosen.NoUserSite = true
	}
	return p
}

func existing(claims []claim) (envs []Env) {
	for _, c := range claims {
		if !c.missing() {
			envs = append(envs, c.Env)
		}
	}
	return envs
}

// activatedFirst lets the user's shell choose among the project's own environments.
func (pf projectFolder) activatedFirst(claims []claim) []claim {
	for _, active := range pf.active() {
		i := slices.IndexFunc(claims, func(c claim) bool { return !c.missing() && SameEnv(c.Env, active) })
		if i < 0 {
			continue
		}
		c := claims[i]
		c.rank, c.Source = activated, c.Source+", activated"
		if c.Pointer != "" { // the user's own path to it needs no trust
			c.Root, c.Python, c.Pointer = active.Root, active.Python, ""
		}
		return slices.Concat([]claim{c}, claims[:i], claims[i+1:])
	}
	return claims
}

// maxCompared bounds the environments of equal rank whose packages are listed.
const maxCompared = 16

// bestFirst orders the working environments of the top rank by how well they fit, unless a
// manager has already chosen among them. It also returns those that tie with the first.
func (pf projectFolder) bestFirst(claims []claim, needs needs) (ordered, tied []claim) {
	if len(claims) < 2 || claims[0].Fault != nil || claims[0].rank > nonDefault {
		return claims, nil
	}
	var equal, rest []claim
	for _, c := range claims {
		if c.rank.equals(claims[0].rank) && c.Fault == nil {
			equal = append(equal, c)
		} else {
			rest = append(rest, c)
		}
	}
	if len(equal) == 1 || claims[0].rank <= byManager || pf.compare(needs, equal[0].Env).Fits() {
		return claims, equal[1:]
	}
	compared := equal[:min(len(equal), maxCompared)]
	comparisons := map[string]declared.Comparison{}
	for _, c := range compared {
		comparisons[c.Root] = pf.compare(needs, c.Env)
	}
	worse := func(a, b claim) int {
		first, second := comparisons[a.Root], comparisons[b.Root]
		return cmp.Or(len(first.Missing)-len(second.Missing), len(first.Drifted)-len(second.Drifted))
	}
	slices.SortStableFunc(compared, worse)
	for _, c := range compared[1:] {
		if worse(c, compared[0]) == 0 {
			tied = append(tied, c)
		}
	}
	return slices.Concat(equal, rest), tied
}
