package resolver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
)

// PathArgument is what resolve_library gains in a monorepo.
const PathArgument = "path"

// Monorepo sends each call of one connection to the sub-project that it is about.
type Monorepo struct {
	// Diagnose words a sub-project's failure to start.
	Diagnose func(context.Context, *probe.Survey, probe.Outcome) string

	servers pool

	mu     sync.Mutex
	subs   map[string]*subProject // by folder
	chosen map[string]resolved    // each library's latest resolve, by normal name; "" is any library
}

// subProject is what a connection remembers of one.
type subProject struct {
	libraries Connection
	hadOwn    bool
	// index is from files alone, to compare sub-projects without starting their Pythons.
	index  *library.Index
	python string
}

// Close ends the sub-projects' servers.
func (m *Monorepo) Close() { m.servers.close() }

// Run answers a call. The root's backend serves the sub-project that it was started for.
func (m *Monorepo) Run(ctx context.Context, call *Call, root Backend) (json.RawMessage, error) {
	tools, err := root.toolset(ctx, root.Server)
	if err != nil {
		return nil, err
	}
	arguments := maps.Clone(call.arguments)
	if _, isText := arguments[PathArgument].(string); call.tool == ResolveTool && (isText || arguments[PathArgument] == nil) {
		delete(arguments, PathArgument)
	}
	sub, choices := m.choose(ctx, call, root.plan.Survey())
	if sub == nil {
		return ambiguous(call, tools, choices), nil
	}
	folder := relativeFolder(root.plan.Survey(), sub.Dir)
	routed := &Call{connection: &m.state(sub.Dir).libraries, tool: call.tool, arguments: arguments, subProject: folder}
	result, err := m.runIn(ctx, sub, routed, root, call.finished)
	if call.tool == ResolveTool { // even a failed one says which sub-project the agent means
		m.noteResolve(resolved{dir: sub.Dir, order: call.order}, append(routed.names, call.libraryName()))
	}
	return result, err
}

// resolved is where a resolve went.
type resolved struct {
	dir   string
	order int
}

func (m *Monorepo) noteResolve(r resolved, names []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, name := range names {
		if key := declared.NormalName(name); m.chosen[key].order < r.order {
			m.chosen[key] = r
		}
	}
}

// runIn frees the sub-project's server for others once the call is finished, which a cancelled one is early.
func (m *Monorepo) runIn(ctx context.Context, sub *probe.Survey, call *Call, root Backend, finished <-chan struct{}) (json.RawMessage, error) {
	if settingsKey(sub) == settingsKey(root.plan.Survey()) {
		call.connection.SetPreloads(root.preloads)
		return call.Run(ctx, root)
	}
	session, release, outcome := m.servers.take(ctx, sub)
	if session == nil {
		return toolErrorLines("In the sub-project " + call.subProject + ": " + m.Diagnose(ctx, sub, outcome)), ctx.Err()
	}
	running, done := context.WithCancel(context.Background())
	defer done()
	go func() {
		defer release()
		select {
		case <-finished:
		case <-running.Done():
		}
	}()
	call.connection.SetPreloads(session.Plan.Options.Preload)
	return session.Run(ctx, call)
}

func (m *Monorepo) state(dir string) *subProject {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.subs == nil {
		m.subs, m.chosen = map[string]*subProject{}, map[string]resolved{}
	}
	if m.subs[dir] == nil {
		m.subs[dir] = &subProject{}
	}
	return m.subs[dir]
}

// open surveys a sub-project. One that has had its own environment gets no other in its place.
func (m *Monorepo) open(root *probe.Survey, dir string) *probe.Survey {
	sub := root.Sub(dir)
	state := m.state(sub.Dir)
	m.mu.Lock()
	defer m.mu.Unlock()
	return sub.KeepOwn(&state.hadOwn)
}

// choice is a sub-project that has a library.
type choice struct {
	Folder  string `json:"path"`
	Version string `json:"version"`

	dir  string
	code string // equal where the same code would be described
}

// choose returns the sub-project that answers or, if that is not clear, the candidates.
func (m *Monorepo) choose(ctx context.Context, call *Call, root *probe.Survey) (*probe.Survey, []choice) {
	name := call.libraryName()
	if path, _ := call.arguments[PathArgument].(string); call.tool == ResolveTool && path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(root.Dir, path)
		}
		if rest, err := filepath.Rel(host.RealPath(root.Dir), host.RealPath(path)); err == nil && !host.Within(root.Dir, path) {
			path = filepath.Join(root.Dir, rest)
		}
		if project, found := root.Project.SubProjectAt(path); found {
			return m.open(root, project.Dir), nil
		}
	}
	if call.tool != ResolveTool {
		call.awaitEarlier(ctx, func(earlier *Call) bool { return name == "" || m.latest(name) == "" || earlier.isAbout(name) })
		if dir := m.latest(name); dir != "" {
			return m.open(root, dir), nil
		}
	}
	choices := m.holders(root, name)
	if slices.ContainsFunc(choices, func(c choice) bool { return c.code != choices[0].code }) {
		return nil, choices
	}
	dir := root.Project.Root
	if len(choices) == 0 {
		dir = cmp.Or(declarer(root, name), dir)
	} else if !slices.ContainsFunc(choices, func(c choice) bool { return c.dir == dir }) {
		dir = choices[0].dir
	}
	return m.open(root, dir), nil
}

func (m *Monorepo) latest(name string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.chosen[declared.NormalName(name)].dir
}

// Holders lists the folders of the sub-projects that have a library, the root's own choice first, and each other version once.
func Holders(root *probe.Survey, name string) (dirs []string) {
	choices := new(Monorepo).holders(root, name)
	if own := slices.IndexFunc(choices, func(c choice) bool { return c.dir == root.Project.Root }); own > 0 {
		choices[0], choices[own] = choices[own], choices[0]
	}
	seen := map[string]bool{}
	for _, c := range choices {
		if !seen[c.code] {
			dirs, seen[c.code] = append(dirs, c.dir), true
		}
	}
	return dirs
}

// holders lists the sub-projects that have a library and expose it.
func (m *Monorepo) holders(root *probe.Survey, name string) (choices []choice) {
	for _, project := range root.Project.SubProjects {
		sub := m.open(root, project.Dir)
		if sub.Scan == nil {
			continue
		}
		index := m.index(sub)
		l := index.Find(name, sub.Settings.Exposes)
		if d, found := index.Distribution(name); found && d.Source != "" && l.Kind == library.Absent { // behind an import hook
			l.Kind, l.Distribution, l.Paths = library.Local, d, []string{d.Source}
		}
		if l.Kind != library.Installed && l.Kind != library.Local || !sub.Settings.Exposes(l.Name) {
			continue
		}
		c := choice{Folder: relativeFolder(root, sub.Dir), Version: cmp.Or(l.Version(), "unknown"), dir: sub.Dir, code: l.Version()}
		if l.Kind == library.Local || c.code == "" {
			c.code = host.RealPath(l.Paths[0])
		}
		choices = append(choices, c)
	}
	return choices
}

func (m *Monorepo) index(sub *probe.Survey) *library.Index {
	state := m.state(sub.Dir)
	m.mu.Lock()
	defer m.mu.Unlock()
	if state.index == nil || state.python != sub.Scan.Python || state.index.Changed() {
		sites := sub.Scan.SitePackages()
		state.index = library.Read(library.Python{SearchPath: append(sites, library.PathEntries(sites)...), Sources: sub.SourceDirs()})
		state.python = sub.Scan.Python
	}
	return state.index
}

// declarer is the first sub-project that depends on a library, whose cause is the one to give if none has it.
func declarer(root *probe.Survey, name string) string {
	for _, project := range root.Project.SubProjects {
		if slices.ContainsFunc(declared.Read(root.Host, project.Root).Dependencies, func(r declared.Requirement) bool {
			return r.NormalName == declared.NormalName(name)
		}) {
			return project.Dir
		}
	}
	return ""
}

func relativeFolder(root *probe.Survey, dir string) string {
	relative, err := filepath.Rel(root.Dir, dir)
	if err != nil {
		return dir
	}
	return filepath.ToSlash(relative)
}

func ambiguous(call *Call, tools toolset, choices []choice) json.RawMessage {
	var versions []string
	for _, c := range choices {
		versions = append(versions, c.Folder+" has "+c.Version)
	}
	message := fmt.Sprintf("'%s' differs between sub-projects: %s.", call.libraryName(), strings.Join(versions, ", "))
	hint := "Call resolve_library with path set to the file or folder that you are working on."
	if call.tool != ResolveTool {
		return toolError(message + " " + hint)
	}
	return tools.failed(library.Library{}, &Failure{Kind: Ambiguous, Message: message}, hint).with("sub_projects", choices).Result()
}
