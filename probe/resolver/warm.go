package resolver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
)

// Scan is how one library fared in a warm-up.
type Scan struct {
	// SubProject is its folder, in a project that has several.
	SubProject string `json:"sub_project,omitempty"`
	// Name is as it was asked for, and Library its import name.
	Name    string `json:"name"`
	Library string `json:"library"`
	Version string `json:"version,omitempty"`
	Symbols int    `json:"symbols"`
	// Source is FromScan for a new scan, and FromCache for one that was stored already.
	Source  string  `json:"source,omitempty"`
	Seconds float64 `json:"seconds"`
	// Cause is set if it did not load.
	Cause string `json:"cause,omitempty"`
	// Done is false in the report of its start.
	Done bool `json:"-"`
}

// bootTime is allowed beside a scan's own timeout, which an old lcp does not enforce.
const bootTime = 30 * time.Second

// Warm stores a scan of each library, on up to that many servers at once. It takes over the
// first session. Reports come from several goroutines, and the result is in the order of the names.
func Warm(ctx context.Context, first *Session, names []string, servers int, report func(Scan)) []Scan {
	inspector := New(ctx, first.Plan, Options{})
	defer inspector.Close()
	scans, sizes := make([]Scan, len(names)), make([]int64, len(names))
	var pending []int
	for i, name := range names {
		l, symbols, stored := inspector.Stored(name)
		scans[i] = Scan{Name: name, Library: cmp.Or(l.Name, name), Version: l.Version()}
		if stored {
			scans[i].Symbols, scans[i].Source, scans[i].Done = symbols, FromCache, true
			report(scans[i])
			continue
		}
		pending = append(pending, i)
		if l.Distribution != nil {
			sizes[i] = l.Distribution.Size
		}
	}
	slices.SortStableFunc(pending, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) }) // or the largest would run alone at the end
	queue := make(chan int, len(pending))
	for _, i := range pending {
		queue <- i
	}
	close(queue)

	var running sync.WaitGroup
	for n := range max(1, min(servers, len(pending))) {
		session := first
		if n > 0 {
			session = NewSession(ctx, first.Plan, Options{})
		}
		running.Go(func() {
			defer session.Close()
			for i := range queue {
				if ctx.Err() == nil {
					report(scans[i])
					scans[i] = scan(ctx, session, scans[i])
					report(scans[i])
				}
			}
		})
	}
	running.Wait()
	return scans
}

// AllStored reports whether warming these libraries would scan nothing.
func AllStored(ctx context.Context, plan probe.Plan, names []string) bool {
	inspector := New(ctx, plan, Options{})
	defer inspector.Close()
	return !slices.ContainsFunc(names, func(name string) bool {
		_, _, stored := inspector.Stored(name)
		return !stored
	})
}

func scan(ctx context.Context, session *Session, s Scan) Scan {
	began := time.Now()
	limited, cancel := context.WithTimeout(ctx, ScanTimeout(session.Plan)+bootTime)
	defer cancel()
	answer, err := session.Resolve(limited, s.Name)
	s.Seconds, s.Done = time.Since(began).Round(time.Millisecond).Seconds(), true
	switch {
	case ctx.Err() != nil:
		s.Cause = "Interrupted."
	case err != nil:
		s.Cause = crashCause(err)
	case answer.Failure != nil:
		s.Cause = strings.TrimSpace(answer.Failure.Message + " " + answer.Failure.Hint)
	default:
		s.Symbols, s.Source = answer.Symbols(), answer.Source()
		if answer.Version() != library.UnknownVersion {
			s.Version = answer.Version()
		}
	}
	return s
}

func crashCause(err error) string {
	if failure, ok := errors.AsType[*probe.Failure](err); ok && failure.Run != nil && !failure.Run.TimedOut {
		return "The server ended with " + failure.Run.Status + " as it scanned."
	}
	return "The scan did not finish: " + err.Error() + "."
}

// Present keeps the names that the plan's scan interpreter can import.
func Present(ctx context.Context, plan probe.Plan, names []string) []string {
	index, failure := NewEnvironment(ctx, plan).Index()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return failure != nil || index.Find(name, plan.Exposes).Kind == library.Absent
	})
}

// Dependencies lists the import names of the project's direct dependencies that are installed and exposed.
func Dependencies(ctx context.Context, plan probe.Plan) (names []string) {
	index, failure := NewEnvironment(ctx, plan).Index()
	if failure != nil {
		return nil
	}
	survey := plan.Survey()
	for _, requirement := range declared.Read(survey.Host, survey.Project.Root).Dependencies {
		if d, installed := index.Distribution(requirement.Name); installed {
			if i := slices.IndexFunc(d.Imports, plan.Exposes); i >= 0 && !slices.Contains(names, d.Imports[i]) {
				names = append(names, d.Imports[i])
			}
		}
	}
	return names
}
