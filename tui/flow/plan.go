package flow

import (
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/doctor/repair"
)

// question is one of those whose answer edits the config, in the order they are asked.
type question int

const (
	askRebuild question = iota
	askLostExpose
	askLauncher
	askScan
	askTimeout
	askRegistry
	askExpose
	askPreload
	review
)

// An edit is an answer. A nil one leaves the file as it is.
type edit func(*repair.Change) error

// plan is the answers so far. The change is made from them afresh each time, so
// that an answer taken back leaves no trace, and all can be put to a newer file.
type plan struct {
	scope   config.Scope
	remedy  *doctor.Remedy // in place of a scope
	answers [review]edit
	dropped []config.Key    // settings too broken to keep
	short   bool            // one answer leads straight to the diff
	cause   *doctor.Finding // what that answer is to mend
}

// draft is the change with the answers to the questions before this one.
func (w *Wizard) draft(before question) (change *repair.Change, err error) {
	if w.plan.remedy != nil {
		change, err = repair.For(w.look.survey, *w.plan.remedy)
	} else {
		change, err = repair.Begin(w.look.survey, w.plan.scope)
	}
	for _, answer := range w.plan.answers[:before] {
		if err == nil && answer != nil {
			err = answer(change)
		}
	}
	if err == nil && before == review {
		err = change.Apply(doctor.Remedy{Unset: w.plan.dropped})
	}
	return change, err
}

// drafts is a question's view of the change: without its own answer, and with it.
type drafts struct {
	base, answered *repair.Change
}

func (d drafts) inFile(key config.Key) []string { return d.base.Draft.File().Settings.Values(key) }

func (d drafts) chosen(key config.Key) []string { return d.answered.Draft.File().Settings.Values(key) }

// ask opens a question, after any that the file's state puts first.
func (w *Wizard) ask(q question) { w.open(w.pageFor(q)) }

func (w *Wizard) pageFor(q question) page {
	return func() func() Screen {
		asked := w.firstOpen(q)
		var d drafts
		var err error
		if d.base, err = w.draft(asked); err == nil {
			d.answered, err = w.draft(min(asked+1, review))
		}
		if err != nil {
			return w.deadEnd(err)
		}
		switch asked {
		case askRebuild:
			return w.confirmRebuild(d, q)
		case askLostExpose:
			return w.recoverExpose(d, q)
		case askLauncher:
			return w.chooseLauncher(d)
		case askScan:
			return w.chooseScan(d)
		case askTimeout:
			return w.typeTimeout(d)
		case askRegistry:
			return w.chooseRegistry(d)
		case askExpose:
			return w.pickExpose(d)
		case askPreload:
			return w.pickPreload(d)
		default:
			return w.review(d.base)
		}
	}
}

// firstOpen is q, unless the file cannot be edited until something else is settled.
func (w *Wizard) firstOpen(q question) question {
	change, err := w.draft(askLauncher)
	switch {
	case err != nil:
		return q
	case change.Draft.NeedsRebuild():
		return askRebuild
	case isBroken(change, config.KeyExpose):
		return askLostExpose
	}
	return q
}

// record keeps an answer, unless the config refuses it.
func (w *Wizard) record(q question, answer edit) bool {
	earlier := w.plan.answers[q]
	w.plan.answers[q] = answer
	if _, err := w.draft(q + 1); err != nil {
		w.plan.answers[q], w.refusal = earlier, err.Error()
		return false
	}
	return true
}

// answer records an answer and goes on.
func (w *Wizard) answer(q question, answer edit) {
	switch {
	case !w.record(q, answer):
	case w.plan.short:
		w.ask(review)
	default:
		w.ask(q + 1)
	}
}

// set is the answer that gives a key these values. It leaves alone a key that has them.
func set(key config.Key, values ...string) edit {
	return func(change *repair.Change) error {
		if !isBroken(change, key) && slices.Equal(values, change.Draft.File().Settings.Values(key)) {
			return nil
		}
		return change.Set(key, values...)
	}
}

// isBroken reports whether a setting is there, but stops the start instead of counting.
func isBroken(change *repair.Change, key config.Key) bool {
	return slices.ContainsFunc(change.Draft.File().Problems, func(p config.Problem) bool { return p.Key == key && p.Severity == config.SeverityFatal })
}

// questionFor is the question whose answer can mend a finding.
func questionFor(finding doctor.Finding) (q question, found bool) {
	key := finding.Key
	if remedy := finding.Remedy; remedy != nil && len(remedy.Set) > 0 {
		key = remedy.Set[0].Key
	}
	switch {
	case key == config.KeyScanTimeout:
		return askTimeout, true
	case key == config.KeyExpose:
		return askExpose, true
	case key == config.KeyPreload:
		return askPreload, true
	case key == config.KeyRegistries, finding.Topic == doctor.TopicRegistry:
		return askRegistry, true
	case key == config.KeyScanPython, finding.Topic == doctor.TopicScan:
		return askScan, true
	case key == config.KeyCommand, finding.Topic == doctor.TopicLauncher:
		return askLauncher, true
	}
	return 0, false
}

func (q question) invitation() string {
	return [review]string{
		askLauncher: "Choose the launcher", askScan: "Choose the scan interpreter", askTimeout: "Change the scan timeout",
		askRegistry: "Choose the registry", askExpose: "Choose the libraries to expose", askPreload: "Choose the libraries to preload",
	}[q]
}

// suggestion is what doctor would give a key, to mend the cause that a question was
// opened for. It is where the answer starts, until the person has given one.
func (w *Wizard) suggestion(q question, key config.Key) (values []string, found bool) {
	cause := w.plan.cause
	if cause == nil || cause.Remedy == nil || w.plan.answers[q] != nil {
		return nil, false
	}
	for _, setting := range cause.Remedy.Set {
		if setting.Key == key {
			return setting.Values, true
		}
	}
	return nil, slices.Contains(cause.Remedy.Unset, key)
}

// intro opens a question with what it is about or, where it was opened to mend
// something, with that.
func (w *Wizard) intro(about string) Section {
	if cause := w.plan.cause; cause != nil {
		return findings(*cause)
	}
	return explain(about)
}

func (w *Wizard) deadEnd(err error) func() Screen {
	return still(Screen{Step: StepFile, Title: "This file cannot be changed", Sections: []Section{
		say(err.Error()),
		choices(Row{Label: "Start over", Default: true, Choose: w.forget}),
	}})
}

// forget drops every answer and starts over.
func (w *Wizard) forget() {
	w.plan = plan{}
	w.startOver()
}
