package client

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/plugin/self"
	"lcp-configure/probe"
	"lcp-configure/probe/trust"
)

// sessionVariables describe the client that this program may be running in, not the one to check.
var sessionVariables = []string{
	"CLAUDE_PROJECT_DIR", "WORKSPACE_FOLDER_PATHS",
	"CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "CLAUDE_PLUGIN_OPTION_PYTHONPATH", "CLAUDE_PLUGIN_OPTION_REGISTRIES",
}

// invocation is an entry of ours as its client would run it.
type invocation struct {
	Place
	entry   Entry
	program string // empty if the client could not start it
	args    []string
	env     host.Host
	workDir string
	project string // the folder that serve would take for it
}

func (p Place) invocation(entry Entry) invocation {
	c := p.Client
	clientEnv := c.environment(p.host.Without(sessionVariables...), entry)
	s := invocation{Place: p, entry: entry, env: clientEnv, workDir: p.dir}
	switch cwd := entry.get("cwd").Str; {
	case c.noProjects:
		s.workDir = filepath.VolumeName(p.dir) + string(filepath.Separator)
	case c.globalStartsInHome && p.Scope == User:
		s.workDir = p.host.Home()
	case cwd != "" && c.projectVariable == "": // the clients that name the project ignore cwd
		s.workDir = s.absolute(p.expand(clientEnv, cwd))
	}
	if c.projectVariable != "" {
		s.env = s.env.With(c.projectVariable, p.dir)
	}
	for name, value := range entry.env() {
		s.env = s.env.With(name, p.expand(clientEnv, value))
	}
	for _, arg := range entry.intended().strings("args") {
		s.args = append(s.args, p.expand(clientEnv, arg))
	}
	if entry.equal(entry.intended()) {
		s.program = s.find(p.expand(clientEnv, entry.command()))
	}
	named, _ := s.env.NamedProject(flagValue(s.args, "--project"))
	s.project = s.absolute(named)
	return s
}

func (s invocation) absolute(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(s.env.Home(), rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.workDir, path)
}

func (s invocation) find(command string) string {
	path, found := s.env.LookPath(command)
	if strings.ContainsAny(command, `/\`) {
		dir, name := filepath.Split(s.absolute(command))
		path, found = s.env.ProgramIn(dir, strings.TrimSuffix(name, ".exe"))
	}
	if !found {
		return ""
	}
	return path
}

func flagValue(args []string, flag string) (value string) {
	for i, arg := range args {
		if joined, found := strings.CutPrefix(arg, flag+"="); found {
			value = joined
		} else if arg == flag && i+1 < len(args) {
			value = args[i+1]
		}
	}
	return value
}

// servesAnother reports whether the entry is tied to a project other than this one.
func (s invocation) servesAnother() bool {
	return s.env.CanBeProject(s.project) && !host.SameFile(s.project, s.dir)
}

// isDefault reports whether the entry runs only what one written by connect would.
func (s invocation) isDefault() bool {
	plainArgs := slices.Equal(s.args, []string{"serve"}) || slices.Equal(s.args, []string{"serve", "--project", s.dir})
	own, _ := self.Path(s.host)
	return plainArgs && samePath(s.workDir, s.dir) && len(s.entry.env()) == 0 && slices.Contains([]string{self.Name, own}, s.entry.command())
}

// pendingApproval returns nil if the entry may be run.
func (s invocation) pendingApproval(ctx context.Context, gate trust.Gate) *trust.Pending {
	if s.Scope == Project && !s.isDefault() {
		names := slices.Sorted(maps.Keys(s.entry.env()))
		named := []string{s.program}
		for _, name := range names {
			for _, path := range filepath.SplitList(s.env.Getenv(name)) {
				named = append(named, s.absolute(path))
			}
		}
		shown := encode(mask(s.entry.get("[command,args]|@flatten").Value(), true))
		reason := fmt.Sprintf("its %s entry, which doctor runs to check %s, starts %s", serverName, s.Client.Title, shown)
		if len(names) > 0 {
			reason += " and sets " + strings.Join(names, ", ")
		}
		return gate.Entry(ctx, s.Path, string(s.entry), named, reason)
	}
	if running, _ := os.Executable(); s.program == "" || host.SameFile(s.program, running) {
		return nil
	}
	return gate.Program(ctx, trust.Subject{Path: s.program}) // PATH may lead into the repository
}

// PendingApprovals lists the entries that came with the repository and wait for approval. It runs none of them.
func PendingApprovals(ctx context.Context, survey *probe.Survey) (pending []trust.Pending) {
	entries, _ := registered(survey)
	for _, s := range entries {
		if request := s.pendingApproval(ctx, survey.Gate()); request != nil && !slices.Contains(pending, *request) {
			pending = append(pending, *request)
		}
	}
	return pending
}
