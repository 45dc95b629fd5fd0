package resolver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/library"
)

// maxLoads bounds the scans of a library that keeps changing meanwhile.
const maxLoads = 3

// resolveCall is one need for a library.
type resolveCall struct {
	*Resolver
	server    Server
	tools     toolset
	arguments map[string]any // the agent's; nil if it did not ask
}

func (c resolveCall) isWellFormed() bool {
	for name, value := range c.arguments {
		_, isText := value.(string)
		accepted := name == "name" && isText || name == "version" && c.tools.takesVersion && (isText || value == nil)
		if !accepted {
			return false
		}
	}
	return c.arguments["name"] != nil
}

func (c resolveCall) wantedVersion() string {
	version, _ := c.arguments["version"].(string)
	return version
}

// ensureLoaded makes the server hold the library as it is now. A thorough call is the agent's own
// resolve: it looks at every file, and tries again to scan what the registry stood in for.
func (c resolveCall) ensureLoaded(ctx context.Context, name string, thorough bool) (Answer, error) {
	slot := c.slot(name)
	slot.lock.Lock()
	defer slot.lock.Unlock()
	var answer Answer
	for attempt := range maxLoads + 1 {
		index, failure := c.Index()
		if failure != nil {
			return c.tools.failed(library.Library{Name: name}, failure, doctorHint), nil
		}
		if held := slot.loaded; held != nil && c.isCurrent(held, index, thorough) {
			established := held.fingerprint.Covers && held.answer.Source() != FromRegistry
			switch {
			case attempt > 0 || !thorough:
				return held.answer, nil
			case established:
				return held.answer.with("source", FromCache), nil
			}
		}
		if attempt == maxLoads {
			break
		}
		slot.loaded = nil
		l := index.Find(name, c.plan.Exposes)
		now := &loaded{answer: Answer{Library: l}, index: index, fingerprint: index.Fingerprint(l)}
		var err error
		answer, err = c.load(ctx, now)
		if err != nil || answer.Failure != nil {
			return answer, err
		}
		slot.loaded = &loaded{answer: answer, index: index, fingerprint: now.fingerprint}
	}
	changing := &Failure{Kind: ScanFailed, Message: fmt.Sprintf("The files of %s changed during each of %d scans.", name, maxLoads)}
	return c.tools.failed(answer.Library, changing, "Try again when the install or the edit is done."), nil
}

// load has the server take the library from the store or, failing that, scan it.
func (c resolveCall) load(ctx context.Context, now *loaded) (Answer, error) {
	l := now.answer.Library
	if l.Kind == library.Absent && c.plan.ScanPython != nil && len(c.plan.Options.Registries) == 0 {
		return c.notInstalled(l), nil
	}
	defer c.cache.clear(l.Name)
	key := c.scanKey(now.fingerprint)
	if key != "" && !c.store.Has(key) {
		defer c.store.Lock(ctx, key)()
	}
	c.cache.clear(l.Name)
	offered := key != "" && c.offer(l, now.index, func(path string) bool { return c.store.Get(key, path) })
	canScan := sync.OnceValue(func() bool { return c.canScan(c.tools, now) })
	if !offered && !canScan() {
		return Answer{}, ErrStaleServer
	}
	answer, err := c.ask(ctx, l, c.lookupVersion(l, offered))
	if err == nil && !offered && answer.Source() == FromCache { // lcp has kept a scan where we do not look
		c.cache.clear("")
		answer, err = c.ask(ctx, l, c.lookupVersion(l, false))
	}
	if err != nil || answer.Source() == FromCache {
		return withTrueVersion(answer), err
	}
	if !canScan() {
		return Answer{}, ErrStaleServer
	}
	c.noteImported(*now)
	switch {
	case answer.Failure != nil && answer.Failure.Kind == Refused:
		return answer, nil
	case answer.Failure != nil:
		return c.explain(ctx, answer), nil
	case answer.Source() == FromRegistry:
		return c.vetRegistry(ctx, answer), nil
	case c.plan.ScanPython == nil:
		return answer, nil
	case l.Kind == library.Absent: // it is the server's own copy, or an empty folder
		return c.notInstalled(l), nil
	case !c.scannedHere(answer, now.index):
		return c.wrongEnvironment(l, "it found version "+answer.Version()), nil
	}
	return c.keep(ctx, answer, now, key)
}

// scannedHere checks a scan's origin by the version that lcp found for the import name, before that is replaced.
func (c resolveCall) scannedHere(a Answer, index *library.Index) bool {
	namesake, hasNamesake := index.Distribution(a.Library.Name)
	switch found := a.Version(); {
	case a.Library.Conflict != "" || found == a.Library.Version() || hasNamesake && found == namesake.Version:
		return true
	default:
		return found == library.UnknownVersion && (!hasNamesake || c.plan.Launcher.Form != probe.Wrapper)
	}
}

func (c resolveCall) noteImported(l loaded) {
	if c.tools.scansInProcess() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.imported = append(c.imported, &l)
	}
}

// label is the version that a library's scan must carry.
func label(l library.Library) string { return cmp.Or(l.Version(), library.UnknownVersion) }

// offer puts a scan where lcp will look: under the version that we pass or, if it takes
// none, under that of its own distribution of this name.
func (c resolveCall) offer(l library.Library, index *library.Index, place func(path string) bool) bool {
	version := label(l)
	if namesake, found := index.Distribution(l.Name); found && !c.tools.takesVersion {
		version = namesake.Version
	}
	return place(c.cache.manifest(l.Name, version))
}

// lookupVersion chooses the file in lcp's cache and in its registry. Left alone, lcp would take its own copy's.
func (c resolveCall) lookupVersion(l library.Library, offered bool) string {
	switch {
	case !c.tools.takesVersion || !offered && len(c.plan.Options.Registries) == 0:
		return ""
	case l.Kind == library.Absent:
		return cmp.Or(c.lockedVersion(l), c.wantedVersion())
	}
	return label(l)
}

func (c resolveCall) lockedVersion(l library.Library) string {
	project, target := c.declared()
	version, _ := project.Locked(target, l.Name)
	return version
}

// ask calls resolve_library for the import name.
func (c resolveCall) ask(ctx context.Context, l library.Library, version string) (Answer, error) {
	arguments := map[string]any{"name": l.Name}
	if c.arguments != nil && !c.isWellFormed() {
		arguments = maps.Clone(c.arguments)
	}
	if version != "" {
		arguments["version"] = version
	}
	result, err := c.server(ctx, "tools/call", map[string]any{"name": ResolveTool, "arguments": arguments})
	if err != nil {
		return Answer{}, err
	}
	answer := parseAnswer(l, result)
	if answer.Failure == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.lastLoaded, c.held[l.Name] = l.Name, true
	}
	return answer, nil
}

// keep stores a new scan, if the files are still those that it was made from. lcp finds a
// version by the import name alone, so the scan may first need the true one.
func (c resolveCall) keep(ctx context.Context, answer Answer, now *loaded, key string) (Answer, error) {
	l := answer.Library
	saved := c.cache.saved(l.Name, answer.Version())
	if saved != "" && answer.Version() != label(l) {
		scanned, relabelled := saved, saved+".relabelled"
		saved = ""
		move := func(path string) bool {
			saved = path
			return os.Remove(scanned) == nil && os.Rename(relabelled, path) == nil
		}
		if library.SetVersion(scanned, relabelled, label(l)) != nil || !c.offer(l, now.index, move) {
			return withTrueVersion(answer), nil
		}
		reloaded, err := c.ask(ctx, l, c.lookupVersion(l, true))
		if err != nil || reloaded.Source() != FromCache {
			return withTrueVersion(answer), err
		}
	}
	index, failure := c.Index()
	if key != "" && saved != "" && failure == nil && c.isCurrent(now, index, true) && c.store.Put(key, saved) == nil {
		c.symbolCount(key).Store(answer.Symbols(), time.Now())
	}
	return withTrueVersion(answer), nil
}

// withTrueVersion removes what lcp says by comparing with its own environment.
func withTrueVersion(a Answer) Answer {
	if a.Failure != nil || a.payload == nil {
		return a
	}
	for _, field := range slices.Concat(mismatchFields, []string{"warning"}) {
		a = a.with(field, nil)
	}
	return a.with("version", label(a.Library))
}

var mismatchFields = []string{"version_mismatch", "installed_version", "resolved_version"}
