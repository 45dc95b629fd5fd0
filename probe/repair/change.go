// Package repair carries out fixes. Apply runs any fix; a Change is an edit of
// the config that can be reviewed before it is saved.
package repair

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

// OfficialRegistry is lcp's public registry. lcp uses none unless it is given one.
const OfficialRegistry = "https://raw.githubusercontent.com/zazza123/lcp-registry/refs/heads/main"

// ErrNoProject means that a project file was asked for where there can be none.
var ErrNoProject = errors.New("this folder is not a project; name one with --project, or use --global")

// Change is an edit of one config file that has not been saved.
type Change struct {
	Draft *config.Draft

	before *probe.Survey
	scope  config.Scope
	named  []config.Key // the programs that the change sets
	// proposed means that doctor named those programs and the person did not, so the change approves none.
	proposed bool
}

// Begin starts a change to the project's file or the global one, with the safe
// repairs applied. A file that cannot be parsed stays as it is until Draft.Rebuild.
func Begin(survey *probe.Survey, scope config.Scope) (*Change, error) {
	return begin(survey, scope, doctor.Remedy{})
}

// For starts the change that a remedy describes. One that sets nothing is meant
// for the file that wins today, whichever that is.
func For(survey *probe.Survey, remedy doctor.Remedy) (*Change, error) {
	scope := config.ScopeProject
	active := survey.Config.Active
	onlyRepairs := len(remedy.Set)+len(remedy.Unset) == 0
	if remedy.Global || onlyRepairs && (active != nil && active.Scope == config.ScopeGlobal || !survey.Host.CanBeProject(survey.Dir)) {
		scope = config.ScopeGlobal
	}
	return begin(survey, scope, remedy)
}

// Propose is For, for a remedy that the person only agrees to. A program that waits for approval goes on waiting.
func Propose(survey *probe.Survey, remedy doctor.Remedy) (*Change, error) {
	change, err := For(survey, remedy)
	if change != nil {
		change.proposed = true
	}
	return change, err
}

func begin(survey *probe.Survey, scope config.Scope, remedy doctor.Remedy) (*Change, error) {
	if scope != config.ScopeGlobal && !survey.Host.CanBeProject(survey.Dir) {
		return nil, ErrNoProject
	}
	draft, err := survey.NewDraft(scope)
	if err != nil {
		return nil, err
	}
	c := &Change{Draft: draft, before: survey, scope: scope}
	// The remedy comes first: it names keys as the file spells them now.
	if err := c.Apply(remedy); err != nil || c.Draft.NeedsRebuild() {
		return c, err
	}
	return c, c.Draft.Repair()
}

// Apply makes a remedy's edits.
func (c *Change) Apply(remedy doctor.Remedy) error {
	if remedy.Rebuild {
		if err := c.Draft.Rebuild(); err != nil {
			return err
		}
	}
	for _, key := range remedy.Unset {
		if err := c.Draft.Unset(key); err != nil {
			return err
		}
	}
	for _, setting := range remedy.Set {
		if err := c.Set(setting.Key, setting.Values...); err != nil {
			return err
		}
	}
	return c.checkUnset(remedy.Unset)
}

// checkUnset catches a key that would go on counting, because it is the global
// file's and no project file is made to hold nothing.
func (c *Change) checkUnset(keys []config.Key) error {
	active := c.Draft.Lookup().Active
	for _, key := range keys {
		if c.scope != config.ScopeGlobal && active != nil && active.Scope == config.ScopeGlobal && len(active.Settings.Values(key)) > 0 {
			return fmt.Errorf("%s is set in %s, which this project uses; add --global to remove it there", key, active.Path)
		}
		if active != nil && active.Scope == config.ScopeOptions && len(active.Settings.Values(key)) > 0 {
			return fmt.Errorf("%s is set by one of the plugin's options; clear it under /plugin in Claude Code", key)
		}
	}
	return nil
}

// Set gives a key the values that the person chose; none unsets it.
func (c *Change) Set(key config.Key, values ...string) error {
	return c.edit(key, func() error { return c.Draft.Set(key, values...) })
}

// SetLauncher is Set for "command" or "python" that leaves the scan interpreter as it was. No path unsets the key.
func (c *Change) SetLauncher(key config.Key, path string) error {
	return c.edit(key, func() error { return c.Draft.SetLauncher(key, path) })
}

// edit changes a key, and records a program that ProbePrograms must probe.
func (c *Change) edit(key config.Key, apply func() error) error {
	was := c.Draft.File().Settings
	if err := apply(); err != nil {
		return err
	}
	now := c.Draft.File().Settings
	if key == config.KeyRegistries {
		return c.checkRegistries(was.Registries, now.Registries)
	}
	if key == config.KeyCommand && now.Command == "" && now.Python != was.Python {
		key = config.KeyPython // a Python was given as the command
	}
	if key.IsPath() && !slices.Contains(c.named, key) {
		c.named = append(c.named, key)
	}
	return nil
}

// programs gives the path of each program that the person has set.
func (c *Change) programs() map[config.Key]string {
	file := c.Draft.File()
	paths := map[config.Key]string{}
	for _, key := range c.named {
		for _, value := range file.Settings.Values(key) {
			paths[key] = file.Resolve(value)
		}
	}
	return paths
}

// Survey is the project as it would be once the change is saved.
func (c *Change) Survey() *probe.Survey {
	request := c.before.Request
	request.Config, request.Typed = c.Draft.Lookup(), nil
	if !c.proposed {
		request.Typed = slices.Collect(maps.Values(c.programs()))
	}
	return probe.Discover(request)
}

// ProbeAndSave saves the change, unless a program that it names fails its probe.
func (c *Change) ProbeAndSave(ctx context.Context) error {
	if refusals := c.ProbePrograms(ctx); len(refusals) > 0 {
		return refusals[0]
	}
	return c.Save(ctx)
}

// Save writes the change, with a backup. It fails with safefile.ErrChanged if
// the file is no longer as it was read, and never saves a broken file.
func (c *Change) Save(ctx context.Context) error {
	changes := c.Draft.Changes()
	if len(changes) == 0 {
		return nil
	}
	if problem := c.Draft.File().Fatal(); problem != nil {
		return fmt.Errorf("%s: %w", c.Draft.Path(), problem)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// The write comes last, so that an error always means that the file is as it was.
	if err := c.approveNamed(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("recording the approval of the program: %w", err)
	}
	return safefile.NewStore(c.before.Host).Apply(HistoryKey(c.before.Dir), changes...)
}

// approveNamed approves the programs that the person has just chosen, which would
// otherwise count as the file's choice. One that git tracks still needs its own approval.
func (c *Change) approveNamed(ctx context.Context) error {
	if len(c.named) == 0 || c.proposed {
		return nil
	}
	typed := c.Survey()
	saved := probe.Discover(probe.Request{Host: typed.Host, Dir: typed.Dir, Config: typed.Config})
	stillPending := typed.PendingApprovals(ctx)
	for _, request := range saved.PendingApprovals(ctx) {
		if slices.Contains(typed.Typed, request.Path) && !slices.Contains(stillPending, request) {
			if err := saved.Gate().Approve(request); err != nil {
				return err
			}
		}
	}
	return nil
}

// HistoryKey names the history that a write from this folder joins, so that undo
// works from any folder of a repository.
func HistoryKey(dir string) string {
	if root, found := host.RepositoryRoot(dir); found {
		return root
	}
	return dir
}
