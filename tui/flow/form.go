package flow

import (
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/repair"
)

// form is the answers so far. The change is built from them each time, so an answer
// that is taken back leaves no trace, and all of them can be applied to a newer file.
type form struct {
	scope   config.Scope
	remedy  *doctor.Remedy // in place of a scope
	answers [askSave]answer
	removed []config.Key    // settings too broken to keep
	single  bool            // one answer leads straight to the diff
	finding *doctor.Finding // what that answer should fix
}

func (f form) with(a answer) form {
	f.answers[a.question] = a
	return f
}

// change applies the answers to the questions before the given one.
func (f form) change(p *projectState, before question) (change *repair.Change, err error) {
	if f.remedy != nil {
		change, err = repair.Propose(p.survey, *f.remedy)
	} else {
		change, err = repair.Begin(p.survey, f.scope)
	}
	for _, answer := range f.answers[:before] {
		if err == nil {
			err = answer.apply(change)
		}
	}
	if err == nil && before == askSave {
		err = change.Apply(doctor.Remedy{Unset: f.removed})
	}
	return change, err
}

// next says where to go once a question is answered.
func (f form) next(answered question) Msg {
	switch {
	case answered < askLauncher: // it came up in place of another question
		return reopen{}
	case f.single:
		return askSave
	}
	return answered + 1
}

// suggestion is doctor's value for a key. It is the default until the question is answered.
func (f form) suggestion(q question, key config.Key) (values []string, found bool) {
	if f.finding == nil || f.answers[q].key != "" {
		return nil, false
	}
	remedy, _ := f.finding.Fix.(doctor.Remedy)
	for _, setting := range remedy.Set {
		if setting.Key == key {
			return setting.Values, true
		}
	}
	return nil, slices.Contains(remedy.Unset, key)
}

// intro says what a question is about, or shows the finding that it was opened for.
func (f form) intro(about string) []Section {
	if f.finding != nil {
		return []Section{findings(*f.finding)}
	}
	return []Section{hint(about)}
}

// answer gives a key these values; none removes it. With no key, it leaves the file as it is.
type answer struct {
	question question
	key      config.Key
	values   []string
}

func (q question) set(key config.Key, values ...string) answer {
	return answer{question: q, key: key, values: values}
}

func (a answer) apply(change *repair.Change) error {
	switch {
	case a.question == askRebuild:
		return change.Apply(doctor.Remedy{Rebuild: true})
	case a.key == "", !a.key.IsPath() && !isFatal(change, a.key) && slices.Equal(a.values, valuesOf(change, a.key)):
		return nil
	case a.question != askLauncher:
		return change.Set(a.key, a.values...)
	case a.key == config.KeyPython: // "command" would outrank it
		if err := change.SetLauncher(config.KeyCommand, ""); err != nil {
			return err
		}
	}
	return change.SetLauncher(a.key, strings.Join(a.values, ""))
}

func valuesOf(change *repair.Change, key config.Key) []string {
	return change.Draft.File().Settings.Values(key)
}

// isFatal reports whether a setting stops the server from starting.
func isFatal(change *repair.Change, key config.Key) bool {
	return slices.ContainsFunc(change.Draft.File().Problems, func(p config.Problem) bool {
		return p.Key == key && p.Severity == config.SeverityFatal
	})
}
