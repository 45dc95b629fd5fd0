// Package resolver stands behind lcp's answers. It maps a name to the installed library, gives
// the server the stored scan that matches that library's files, stores new scans, corrects what
// lcp says of versions, and loads a library again when it has changed. serve, doctor and warm
// all look libraries up through it.
package resolver

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"lcp-configure/probe"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proc"
)

// ErrStaleServer means that this server process can no longer give a true answer, and a new one would.
var ErrStaleServer = errors.New("the server has imported code that has since changed")

// Options say how a Resolver uses the store.
type Options struct {
	// AlwaysScan neither reads nor writes the store, as for a proof.
	AlwaysScan bool
}

// Resolver serves one server process. It is safe for concurrent use.
type Resolver struct {
	Options
	environment *Environment
	plan        probe.Plan
	preloads    []string
	cache       cacheDir
	store       library.Store
	tools       atomic.Pointer[toolset]
	listing     sync.Mutex
	lcp         func() *lcpIdentity
	// installedAtStart is the stamp of the installed set that the server's own imports came from.
	installedAtStart string

	mu       sync.Mutex
	slots    map[string]*slot // by import name
	imported []*loaded        // what the server has scanned in its own process
	held     map[string]bool  // the names that the server has loaded
	// lastLoaded is the server's default library, if it has that notion.
	lastLoaded string
}

// slot is one library on the server. Its lock is held while that is being loaded.
type slot struct {
	lock   sync.Mutex
	loaded *loaded
}

// loaded is a library as it was when the server loaded it.
type loaded struct {
	answer      Answer
	index       *library.Index
	fingerprint *library.Fingerprint
}

// New prepares a server's start. The context must last as long as the server.
func New(ctx context.Context, plan probe.Plan, options Options) *Resolver {
	h := plan.Survey().Host
	cache := makeCacheDir(h.CacheDir())
	preloads := plan.Options.Preload
	plan.Options.Preload, plan.Options.CacheDir = nil, string(cache)
	r := &Resolver{
		Options: options, environment: NewEnvironment(ctx, plan),
		plan: plan, preloads: preloads, cache: cache, store: library.NewStore(h), slots: map[string]*slot{}, held: map[string]bool{},
	}
	r.lcp = sync.OnceValue(func() *lcpIdentity { return identify(ctx, plan) })
	if plan.ScanPython != nil {
		r.installedAtStart = locate.InstalledStamp(plan.ScanPython.SearchPath)
	}
	return r
}

// Index is what the scan interpreter can import now.
func (r *Resolver) Index() (*library.Index, *Failure) { return r.environment.Index() }

// Prepare does, while the server boots, the reading that every first lookup needs.
func (r *Resolver) Prepare() {
	_, _ = r.Index()
	if !r.AlwaysScan {
		r.lcp()
	}
}

// Command starts the server. It preloads nothing: that would hold up the handshake.
func (r *Resolver) Command() proc.Command { return r.plan.Command() }

// Close removes the server's cache folder, once the server has ended.
func (r *Resolver) Close() { r.cache.clear("") }

func (r *Resolver) slot(name string) *slot {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.slots[name] == nil {
		r.slots[name] = &slot{}
	}
	return r.slots[name]
}

// Resolve answers resolve_library. Arguments other than the name and the version are lcp's to judge.
func (r *Resolver) Resolve(ctx context.Context, server Server, arguments map[string]any) (Answer, error) {
	tools, err := r.toolset(ctx, server)
	if err != nil {
		return Answer{}, err
	}
	name, _ := arguments["name"].(string)
	index, failure := r.Index()
	if failure != nil {
		return tools.failed(library.Library{Name: name}, failure, doctorHint), nil
	}
	if !r.AlwaysScan && r.lcp().changed() {
		return Answer{}, ErrStaleServer
	}
	call := resolveCall{Resolver: r, server: server, tools: tools, arguments: arguments}
	l := index.Find(name, r.plan.Exposes)
	if !r.plan.Exposes(l.Name) || !call.isWellFormed() {
		answer, err := call.ask(ctx, l, "")
		if answer.Failure != nil {
			answer.Failure.Kind = Refused
		}
		return answer, err
	}
	answer, err := call.ensureLoaded(ctx, l.Name, true)
	if err != nil || answer.Failure != nil {
		return answer, err
	}
	return call.annotate(answer, name, index), nil
}

// isCurrent reports whether the library's files are still those that were loaded. Only a
// thorough check looks at every file of a large library and its dependencies.
func (r *Resolver) isCurrent(l *loaded, index *library.Index, thorough bool) bool {
	if index == l.index && !l.fingerprint.Edited() && (!thorough || !l.fingerprint.RestEdited()) {
		return true
	}
	now := index.Fingerprint(index.Find(l.answer.Library.Name, r.plan.Exposes))
	if now.Key != l.fingerprint.Key {
		return false
	}
	l.index, l.fingerprint = index, now
	return true
}

// canScan is false of a server that scans in its own process, once the modules that it
// holds may be stale. Local code gets a process to itself.
func (r *Resolver) canScan(tools toolset, next *loaded) bool {
	if !tools.scansInProcess() || r.plan.ScanPython == nil {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return locate.InstalledStamp(r.plan.ScanPython.SearchPath) == r.installedAtStart &&
		!slices.ContainsFunc(r.imported, func(l *loaded) bool {
			return l.fingerprint.HasLocalCode || next.fingerprint.HasLocalCode || !r.isCurrent(l, next.index, true)
		})
}

// MaxStaleCost bounds the servers that one call may use up, as during a long install.
const MaxStaleCost = 32

// StaleCost is what it counts against MaxStaleCost that this server was stale: little if it got a scan done first.
func (r *Resolver) StaleCost() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.imported) > 0 {
		return 1
	}
	return MaxStaleCost / 4
}

// scanKey names a scan in the store; it is empty for one that is not to be kept.
func (r *Resolver) scanKey(fingerprint *library.Fingerprint) string {
	if r.AlwaysScan || !fingerprint.Covers || r.cache == "" || r.lcp().key == "" {
		return ""
	}
	return filecache.Hash(fingerprint.Key, r.lcp().key)
}

// Stored returns what is known of a library's stored scan, without asking a server.
func (r *Resolver) Stored(name string) (l library.Library, symbols int, found bool) {
	index, failure := r.Index()
	if failure != nil {
		return l, 0, false
	}
	l = index.Find(name, r.plan.Exposes)
	key := r.scanKey(index.Fingerprint(l))
	symbols, found = r.symbolCount(key).Load()
	return l, symbols, found && r.plan.Exposes(l.Name) && r.store.Has(key)
}

func (r *Resolver) symbolCount(key string) filecache.Slot[int] {
	return filecache.At[int](r.plan.Survey().Host, "symbol-counts", key)
}

func (r *Resolver) declared() (declared.Project, declared.Target) {
	survey := r.plan.Survey()
	return declared.Read(survey.Host, survey.Project.Root), declared.Target{OS: survey.Host.OS, Python: r.plan.Scan.Version}
}
