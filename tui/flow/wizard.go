// Package flow is the wizard without a terminal. A front end shows the Screen, passes
// the messages in it to Update, and calls Refresh when Changed fires, all from one goroutine.
package flow

import (
	"context"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/plugin/project"
	"lcp-configure/tui/render"
)

// Options say what to configure.
type Options struct {
	Host    host.Host
	Dir     string
	Library string // open on the step that makes this library resolve
	Global  bool
	// StartDelay postpones the first probes, to leave the processor to the first paint.
	StartDelay time.Duration
}

// A step is the state and logic of one screen. It may also be a starter, an updater or a submitter.
type step interface{ screen(*session) Screen }

type (
	// A starter runs on every visit. A task that it returns is cancelled when the step is left.
	starter interface{ start(*session) Msg }
	// An updater takes the results of tasks.
	updater interface{ update(*session, Msg) Msg }
	// A submitter takes a Submit.
	submitter interface {
		submit(s *session, text string) Msg
	}
)

var (
	_ = []starter{overviewStep{}, &runStep{}, &librariesStep{}, &diffStep{}, &saveStep{}}
	_ = []updater{overviewStep{}, proofStep{}, &runStep{}, &pathStep{}, &librariesStep{}, &diffStep{}, &saveStep{}}
	_ = []submitter{approveStep{}, folderStep{}, timeoutStep{}, urlStep{}, &pathStep{}, &librariesStep{}}
)

// visit is an entry of the history. A question's step is built anew each time that it is shown.
type visit struct {
	step     step
	question question
}

// session is the state that the steps share.
type session struct {
	Options
	project       *projectState
	form          form
	result        Result
	libraryOpened bool
	tried         []project.StepID // the steps that have run, which no later plan recommends
}

// Page says how to show paths, at a width.
func (s *session) Page(width int) render.Page {
	return render.Page{Host: s.Host, Dir: s.Dir, Width: width}
}

func (s *session) path(path string) string { return s.Page(0).Path(path) }

// Wizard is one run of the wizard. It moves between steps and runs their tasks.
type Wizard struct {
	session
	tasks *runner

	history    []visit // the last is on screen
	serial     int
	refusal    string
	stepCtx    context.Context
	cancelStep context.CancelFunc
	done       bool
}

// Start opens on the overview. Its probes run until Close, or the context's end.
func Start(ctx context.Context, options Options) *Wizard {
	w := &Wizard{tasks: newRunner(ctx, options.StartDelay), cancelStep: func() {}}
	w.Options, w.result.Cancelled = options, true
	w.project = openProject(w.tasks, options, nil)
	w.Update(restart{overviewStep{}})
	return w
}

// Screen is what to show now.
func (w *Wizard) Screen() Screen {
	screen := w.current().screen(&w.session)
	screen.Serial, screen.Refusal = w.serial, w.refusal
	screen.Numbered = screen.Phase != PhaseOverview && w.form.scope != "" && !w.form.single
	if !screen.showsRoles {
		screen.Roles = roles(&w.session)
	}
	if len(w.history) > 1 && !screen.noBack {
		screen.Back = back{}
	}
	return screen
}

// Update applies a message: the person's answer, or a task's result.
func (w *Wizard) Update(msg Msg) {
	switch msg := msg.(type) {
	case nil:
	case sequence:
		for _, each := range msg {
			w.Update(each)
		}
	case open:
		w.show(append(w.history, visit{step: msg.step}))
	case question:
		w.show(append(w.history, visit{question: msg}))
	case restart:
		w.show([]visit{{step: msg.step}})
	case back:
		w.show(w.history[:len(w.history)-1])
	case reopen:
		w.show(w.history)
	case reload:
		w.project.cancel()
		w.project = openProject(w.tasks, w.Options, w.tried)
	case task:
		w.tasks.start(w.stepCtx, msg)
	case refuse:
		w.refusal = msg.reason
	case form:
		w.form = msg
	case Submit:
		w.refusal = ""
		w.Update(w.current().(submitter).submit(&w.session, msg.Text))
	case answer:
		w.answer(msg)
	case completed:
		w.result.completed = append(w.result.completed, msg)
	case Quit:
		w.done = true
		if w.Screen().hasVerdict { // from any other screen, quitting is cancelling
			w.result.Cancelled, w.result.Report, w.result.Warm = false, w.project.diagnosis.report, msg.warm
			w.result.next = nextAdvice(&w.session)
		}
	default:
		w.project.update(msg)
		if step, updates := w.current().(updater); updates {
			w.Update(step.update(&w.session, msg))
		}
	}
}

// Changed fires when a task has sent a message.
func (w *Wizard) Changed() <-chan struct{} { return w.tasks.ready }

// Refresh applies the messages that tasks have sent.
func (w *Wizard) Refresh() { w.tasks.deliver(w.Update) }

// Done reports whether the person has finished.
func (w *Wizard) Done() bool { return w.done }

// Close ends every task, waits for them, and tells how the wizard went.
func (w *Wizard) Close() Result {
	w.tasks.close()
	w.Refresh()
	w.result.Dir = w.Dir
	return w.result
}

func (w *Wizard) current() step { return w.history[len(w.history)-1].step }

func (w *Wizard) show(history []visit) {
	w.cancelStep()
	w.stepCtx, w.cancelStep = context.WithCancel(w.tasks.ctx)
	w.history, w.serial, w.refusal = history, w.serial+1, ""
	if last := &history[len(history)-1]; last.question != noQuestion {
		last.step = stepFor(&w.session, last.question)
	}
	if step, starts := w.current().(starter); starts {
		w.Update(step.start(&w.session))
	}
}

// answer records an answer and opens the next question, unless the config refuses it.
func (w *Wizard) answer(msg answer) {
	if _, err := w.form.with(msg).change(w.project, msg.question+1); err != nil {
		w.refusal = err.Error()
		return
	}
	w.form = w.form.with(msg)
	if w.history[len(w.history)-1].question == noQuestion {
		w.history = w.history[:len(w.history)-1] // Back skips the step where the answer was typed
	}
	w.Update(w.form.next(msg.question))
}
