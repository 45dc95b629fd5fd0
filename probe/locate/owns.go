package locate

import "slices"

// Owns reports whether env is one of the project's environments.
func (p Project) Owns(env Env) bool {
	same := func(other Env) bool { return SameEnv(env, other) }
	return slices.ContainsFunc(p.Envs, same) || p.Own != nil && same(*p.Own)
}
