package claude

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lcp-configure/plugin"
	"lcp-configure/plugin/self"
)

// PlanInstall lists the steps that make the plugin run this binary, for the user and in
// the project at dir. It is empty if the plugin is up to date. Conflicting plugins
// are disabled last, so that a failure leaves the user with a server.
func (c CLI) PlanInstall(dir string) ([]Step, error) {
	binary, err := self.Path(c.Host)
	if err != nil {
		return nil, err
	}
	bundle := plugin.For(c.Host.OS, binary)
	state := ReadState(c.Host, dir)
	steps := slices.Concat(
		c.writeFiles(binary, bundle),
		c.addMarketplace(dir),
		c.update(dir, state, bundle), // early, so that unsafe hooks are replaced even if a later step fails
		c.enable(dir, state),
		c.disableConflicting(dir, state),
	)
	if slices.ContainsFunc(steps, func(step Step) bool { return step.Displaces != "" }) {
		// Failing halfway would leave two plugins enabled.
		if _, err := readReceipt(c.Host); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// VerifyInstall reads Claude Code's files back: its commands can exit 0 without making the change.
func (c CLI) VerifyInstall(dir string) error { return nothingLeft(c.PlanInstall(dir)) }

func (c CLI) writeFiles(binary string, bundle plugin.Bundle) (steps []Step) {
	if !self.Is(binary) {
		steps = append(steps, Step{What: "Copy this temporary binary to " + binary, Do: func(context.Context) error {
			_, err := self.Stable(c.Host)
			return err
		}})
	}
	if folder := plugin.Folder(c.Host); !bundle.WrittenIn(folder) {
		steps = append(steps, Step{What: "Write the plugin to " + folder, Do: func(context.Context) error { return bundle.Write(folder) }})
	}
	return steps
}

func (c CLI) addMarketplace(dir string) []Step {
	folder, source := plugin.Folder(c.Host), marketplaceSource(c.Host)
	if isOurFolder(c.Host, source) {
		return nil
	}
	step := c.step(dir, "Add the marketplace "+marketplaceName, "marketplace", "add", folder)
	if source != "" {
		why := fmt.Sprintf("The marketplace %s now comes from %s, and would come from this binary.", marketplaceName, source)
		step = step.displacing(c.Host, why, func(r *receipt) { r.Marketplace = source })
	}
	return []Step{step}
}

func (c CLI) update(dir string, state State, bundle plugin.Bundle) (steps []Step) {
	ours, _ := state.Plugin(PluginID)
	for _, install := range ours.Installs {
		if install.Version != bundle.Version {
			what := fmt.Sprintf("Update %s to %s in the %s scope", PluginID, bundle.Version, install.Scope)
			steps = append(steps, c.step(cmp.Or(install.Project, dir), what, "update", PluginID, "--scope", string(install.Scope)))
		}
	}
	return steps
}

func (c CLI) enable(dir string, state State) (steps []Step) {
	ours, installed := state.Plugin(PluginID)
	forUser, _ := ReadState(c.Host, c.Host.Home()).Plugin(PluginID)
	if inherited := c.inheritedOptions(ours.Options, state.conflicting()).configArgs(); !forUser.Enabled || len(inherited) > 0 {
		what, args := "Install "+PluginID, []string{"install", PluginID, "--scope", string(ScopeUser)}
		for _, pair := range inherited {
			args = append(args, "--config", pair)
		}
		if len(inherited) > 0 {
			what += ", with the options of the plugin that it replaces"
		}
		steps = append(steps, c.step(dir, what, args...))
	}
	if installed && !ours.Enabled && ours.DecidedBy != ScopeUser {
		step := c.step(dir, "Enable it in this project", "enable", PluginID, "--scope", string(ScopeLocal))
		step.Displaces = fmt.Sprintf("The %s settings of this project disable %s.", ours.DecidedBy, PluginID)
		steps = append(steps, step)
	}
	return steps
}

// inheritedOptions are the conflicting plugins' options that ours does not set itself.
func (c CLI) inheritedOptions(ours Options, conflicting []Plugin) (inherited Options) {
	inherit := func(into *string, own, theirs string) {
		if own == "" {
			*into = cmp.Or(*into, theirs)
		}
	}
	for _, other := range conflicting {
		inherit(&inherited.Command, ours.Command, other.Options.Command)
		inherit(&inherited.Python, ours.Python, other.Options.Python)
		registries, _ := other.Options.safeRegistries(c.Host)
		inherit(&inherited.Registries, ours.Registries, registries)
	}
	return inherited
}

// disableConflicting disables the other plugins named lcp. One that the team's settings
// enable is overridden in the local ones, which are not committed.
func (c CLI) disableConflicting(dir string, state State) (steps []Step) {
	disable := func(entry disabledPlugin, where string) {
		why := entry.ID + " is enabled " + where + ", and Claude Code mixes up two plugins of one name."
		other, _ := state.Plugin(entry.ID)
		if _, whole := other.Options.safeRegistries(c.Host); !whole {
			why += " Its registries are copied only up to the first that lcp cannot use, such as one with a password."
		}
		step := c.step(dir, "Disable "+entry.ID+" "+where, "disable", entry.ID, "--scope", string(entry.Scope))
		steps = append(steps, step.displacing(c.Host, why, func(r *receipt) {
			if !slices.Contains(r.Disabled, entry) {
				r.Disabled = append(r.Disabled, entry)
			}
		}))
	}
	for _, other := range ReadState(c.Host, c.Host.Home()).conflicting() {
		disable(disabledPlugin{ID: other.ID, Scope: ScopeUser, Dir: c.Host.Home()}, "for your user")
	}
	for _, other := range state.conflicting() {
		if other.DecidedBy != ScopeUser {
			disable(disabledPlugin{ID: other.ID, Scope: ScopeLocal, Dir: dir}, "in this project")
		}
	}
	return steps
}
