package claude

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lcp-configure/plugin"
	"lcp-configure/plugin/self"
)

// PlanInstall lists what stands between now and the plugin running on this
// binary, for the user and in the project at dir. None means that it does.
// A rival is disabled last, so that a failure leaves the person with a server.
func (c CLI) PlanInstall(dir string) ([]Step, error) {
	binary, err := self.Path(c.Host)
	if err != nil {
		return nil, err
	}
	bundle, state := plugin.For(c.Host.OS, binary), ReadState(c.Host, dir)
	steps := slices.Concat(c.writeOut(binary, bundle), c.addMarketplace(dir), c.enable(dir, state, bundle), c.takeOver(dir, state))
	if slices.ContainsFunc(steps, func(step Step) bool { return step.Displaces != "" }) {
		// Failing halfway would leave two plugins enabled.
		if _, err := readReceipt(c.Host); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// VerifyInstall reads Claude Code's files back: its commands can exit 0 and not have done the thing.
func (c CLI) VerifyInstall(dir string) error { return nothingLeft(c.PlanInstall(dir)) }

func (c CLI) writeOut(binary string, bundle plugin.Bundle) (steps []Step) {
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

func (c CLI) enable(dir string, state State, bundle plugin.Bundle) (steps []Step) {
	ours, installed := state.Plugin(PluginID)
	// Updates come first, so that unsafe hooks are replaced even if a later step fails.
	for _, install := range ours.Installs {
		if install.Version != bundle.Version {
			what := fmt.Sprintf("Update %s to %s in the %s scope", PluginID, bundle.Version, install.Scope)
			steps = append(steps, c.step(cmp.Or(install.Project, dir), what, "update", PluginID, "--scope", string(install.Scope)))
		}
	}
	forUser, _ := ReadState(c.Host, c.Host.Home()).Plugin(PluginID)
	if inherited := inheritedOptions(ours.Options, state.rivals()).pairs(); !forUser.Enabled || len(inherited) > 0 {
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

// inheritedOptions are the rivals' options that ours does not set itself.
func inheritedOptions(ours Options, rivals []Plugin) (inherited Options) {
	take := func(into *string, own, theirs string) {
		if own == "" {
			*into = cmp.Or(*into, theirs)
		}
	}
	for _, rival := range rivals {
		take(&inherited.Command, ours.Command, rival.Options.Command)
		take(&inherited.Python, ours.Python, rival.Options.Python)
		take(&inherited.Registries, ours.Registries, rival.Options.Registries)
	}
	return inherited
}

// takeOver disables the other plugins named lcp. One that the team's settings
// enable is overridden in the local ones, which are not committed.
func (c CLI) takeOver(dir string, state State) (steps []Step) {
	disable := func(entry displaced, where string) {
		why := entry.ID + " is enabled " + where + ", and Claude Code mixes up two plugins of one name."
		step := c.step(dir, "Disable "+entry.ID+" "+where, "disable", entry.ID, "--scope", string(entry.Scope))
		steps = append(steps, step.displacing(c.Host, why, func(r *receipt) {
			if !slices.Contains(r.Disabled, entry) {
				r.Disabled = append(r.Disabled, entry)
			}
		}))
	}
	for _, rival := range ReadState(c.Host, c.Host.Home()).rivals() {
		disable(displaced{rival.ID, ScopeUser, c.Host.Home()}, "for your user")
	}
	for _, rival := range state.rivals() {
		if rival.DecidedBy != ScopeUser {
			disable(displaced{rival.ID, ScopeLocal, dir}, "in this project")
		}
	}
	return steps
}
