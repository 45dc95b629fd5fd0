// Package flow is the wizard without a terminal: its questions, their order and
// what each answer does. A front end shows the Screen, calls the functions in it,
// and calls Refresh whenever Changed fires, all from one goroutine.
package flow

import (
	"context"
	"time"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

// Options say what to configure.
type Options struct {
	Host    host.Host
	Dir     string
	Library string // open on the step that makes this library resolve
	Global  bool
	// Look reads a project as the other commands do.
	Look func(dir string) *probe.Survey
	// HeadStart holds the first probes back, to leave the processor to the first paint.
	HeadStart time.Duration
	// Checks are run with doctor's own.
	Checks []doctor.Check
	// FollowUps, if set, lists what to offer beside finishing, for the project in dir.
	FollowUps func(ctx context.Context, dir string) []FollowUp
}

// FollowUp is something to do once the wizard has given the terminal back.
type FollowUp struct {
	Label string
	Run   func(context.Context) error
}

// A page is entered anew on every visit, and returns the way to draw it.
type page func() (screen func() Screen)

// Wizard is one run of the wizard.
type Wizard struct {
	options Options
	jobs    *jobs

	look    *look
	plan    plan
	result  Result
	library string // cleared once the wizard has opened on its step

	trail   []page // the last is the one showing
	screen  func() Screen
	serial  int
	refusal string
	visit   context.Context // ends when the page is left
	leave   context.CancelFunc
	done    bool
}

// Start opens on the overview. Its probes run until Close, or the context's end.
func Start(ctx context.Context, options Options) *Wizard {
	w := &Wizard{options: options, jobs: newJobs(ctx, options.HeadStart), library: options.Library, leave: func() {}}
	w.result.Cancelled = true
	w.startOver()
	return w
}

// Page says how to show paths, at a width.
func (w *Wizard) Page(width int) render.Page {
	return render.Page{Host: w.options.Host, Dir: w.options.Dir, Width: width}
}

func (w *Wizard) path(path string) string { return w.Page(0).Path(path) }

// Screen is what to show now.
func (w *Wizard) Screen() Screen {
	screen := w.screen()
	screen.Serial, screen.Refusal = w.serial, w.refusal
	if !screen.showsRoles {
		screen.Roles = w.roles()
	}
	if screen.Back == nil && len(w.trail) > 1 {
		screen.Back = w.back
	}
	return screen
}

// Changed fires when work in the background has news.
func (w *Wizard) Changed() <-chan struct{} { return w.jobs.ready }

// Refresh takes that news in.
func (w *Wizard) Refresh() { w.jobs.deliver() }

// Done reports whether the person has finished.
func (w *Wizard) Done() bool { return w.done }

// Quit ends the wizard. Beside doctor's verdict that is finishing; in the middle
// of the questions it is cancelling.
func (w *Wizard) Quit() {
	w.done = true
	if w.screen().verdict {
		w.result.Cancelled, w.result.Report = false, *w.look.report
	}
}

// Close ends every probe, waits for them, and tells how the wizard went.
func (w *Wizard) Close() Result {
	w.jobs.close()
	w.result.Dir = w.options.Dir
	return w.result
}

func (w *Wizard) open(next page) {
	w.trail = append(w.trail, next)
	w.enter()
}

func (w *Wizard) opens(next page) func() { return func() { w.open(next) } }

// skip leaves the page showing out of the way back, as another is about to open.
func (w *Wizard) skip() { w.trail = w.trail[:len(w.trail)-1] }

// replace opens a page that Back does not return from to this one.
func (w *Wizard) replace(next page) {
	w.skip()
	w.open(next)
}

// restart opens a page with nothing behind it.
func (w *Wizard) restart(first page) {
	w.trail = nil
	w.open(first)
}

func (w *Wizard) back() {
	w.skip()
	w.enter()
}

func (w *Wizard) enter() {
	w.leave()
	w.visit, w.leave = context.WithCancel(w.jobs.ctx)
	w.serial, w.refusal = w.serial+1, ""
	w.screen = w.trail[len(w.trail)-1]()
}

// startOver reads the files again and shows what they say.
func (w *Wizard) startOver() {
	w.lookAgain()
	w.restart(w.overview)
}

// defaultScope is the file to write unless the person picks the other.
func defaultScope(survey *probe.Survey, global bool) config.Scope {
	active := survey.Config.Active
	hasOwn := active != nil && (active.Scope == config.ScopeProject || active.Scope == config.ScopeLegacy)
	if global || !survey.Host.CanBeProject(survey.Dir) || !hasOwn && !survey.Project.IsPython {
		return config.ScopeGlobal
	}
	return config.ScopeProject
}

// still draws a screen that does not fill in.
func still(screen Screen) func() Screen { return func() Screen { return screen } }

// fixed is a page that is the same on every visit.
func fixed(screen Screen) page { return func() func() Screen { return still(screen) } }
