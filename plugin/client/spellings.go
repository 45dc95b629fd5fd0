package client

// otherSpellings are the places that the client keeps for other names of this project's folder.
func (p Place) otherSpellings() (places []Place) {
	if p.Scope != Local {
		return nil
	}
	for _, dir := range p.Client.otherSpellings(p.host, p.dir) {
		other := p
		other.dir = dir
		places = append(places, other)
	}
	return places
}

// connectedSpelling is this place or, if it has no entry, another spelling of it that has ours.
func (p Place) connectedSpelling() Place {
	for _, other := range p.otherSpellings() {
		own, _, _ := p.read()
		if entry, _, _ := other.read(); own == nil && entry.ours(p.host) {
			return other
		}
	}
	return p
}

// noteOtherSpellings names those that the plan leaves in the opposite state.
func (plan *Plan) noteOtherSpellings() {
	for _, other := range plan.otherSpellings() {
		switch entry, _, _ := other.read(); {
		case plan.removing && entry.ours(plan.host):
			plan.notef("It is still connected where this folder is spelt %s: %s removes that.",
				other.dir, other.commandLine(other.commandArgs("disconnect")...))
		case !plan.removing && !entry.ours(plan.host):
			plan.notef("%s has also been started in this folder as %s, and keeps that apart: %s connects it too.",
				plan.Client.Title, other.dir, other.commandLine(other.commandArgs("connect")...))
		}
	}
}
