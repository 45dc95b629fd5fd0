package flow

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/repair"
)

// librariesStep asks for a list of import names, and offers those of the scan environment.
type librariesStep struct {
	question question
	key      config.Key
	title    string
	intro    []Section
	picker   *Picker
	only     []string // if set, no other name is offered
	survey   *probe.Survey

	scan  *probe.Interpreter
	state probe.State // of its probe
}

// scanFound has the interpreter whose packages to list; nil if there is none.
type scanFound struct {
	scan     *probe.Interpreter
	declared []string
}

func newExposeStep(s *session, change *repair.Change) step {
	ticked, _ := s.form.suggestion(askExpose, config.KeyExpose)
	if len(ticked) == 0 {
		ticked = valuesOf(change, config.KeyExpose)
	}
	return &librariesStep{
		question: askExpose, key: config.KeyExpose, title: "Which libraries may an agent look up?", survey: s.project.surveyAfter(change),
		intro:  s.form.intro("Tick some to allow only those. Any import name can be typed."),
		picker: &Picker{Empty: "None ticked: every library is allowed.", ticked: slices.Clone(ticked)},
	}
}

func newPreloadStep(s *session, change *repair.Change) step {
	ticked := slices.Clone(valuesOf(change, config.KeyPreload))
	return &librariesStep{
		question: askPreload, key: config.KeyPreload, title: "Which libraries should be ready at the start?",
		survey: s.project.surveyAfter(change), only: valuesOf(change, config.KeyExpose),
		intro:  s.form.intro("Each is scanned in the background as the server starts."),
		picker: &Picker{Empty: "None ticked: each is scanned when first asked for.", ticked: ticked},
	}
}

func (l *librariesStep) start(*session) Msg {
	l.picker.offer(l.only, nil, "")
	survey := l.survey
	return task(func(ctx context.Context, _ func(Msg)) Msg {
		if survey.Scan == nil && survey.ScanFault == nil {
			if launcher, _ := survey.Pick(ctx, probe.LaunchOptions{}); launcher != nil {
				return scanFound{scan: new(survey.ScanFor(*launcher))}
			}
		}
		declared, _ := project.DeclaredImports(ctx, survey) // the list shows those that are known
		return scanFound{scan: survey.Scan, declared: declared}
	})
}

// update lists the packages once the project has the interpreter's probe, which an earlier step has usually started.
func (l *librariesStep) update(s *session, msg Msg) Msg {
	if found, isScan := msg.(scanFound); isScan {
		l.scan, l.state = found.scan, probe.Failed
		l.picker.declared = found.declared
		if l.scan != nil {
			l.state = probe.Probing
			s.project.probe(l.survey, nil, []probe.Interpreter{*l.scan})
		}
	}
	if l.state != probe.Probing {
		return nil
	}
	if result := s.project.interpreters[l.scan.Python]; result.State != probe.Waiting {
		l.state = result.State
		if l.state == probe.Passed {
			l.picker.offer(l.only, result.packages, "not installed; a registry may supply it")
		}
	}
	return nil
}

func (l *librariesStep) submit(*session, string) Msg {
	if l.question == askLostExpose && len(l.picker.ticked) == 0 {
		return refuse{"Nothing is ticked."}
	}
	return l.question.set(l.key, l.picker.Ticked()...)
}

func (l *librariesStep) screen(*session) Screen {
	screen := Screen{Phase: PhaseLibraries, Title: l.title, Sections: l.intro, Picker: l.picker}
	if l.state == probe.Failed {
		note := paragraph("", "The scan interpreter does not run, so its packages cannot be listed.")
		screen.Sections = append(slices.Clip(l.intro), note)
	} else if l.state != probe.Passed {
		screen.Busy = "Listing the installed packages"
	}
	return screen
}

// lostExposeStep asks for an allow-list that could not be read, since dropping it would expose every library.
type lostExposeStep struct{ survey *probe.Survey }

func (l lostExposeStep) screen(*session) Screen {
	list := &librariesStep{
		question: askLostExpose, key: config.KeyExpose, title: "Which libraries were exposed?", survey: l.survey,
		picker: &Picker{Empty: "Tick at least one, or go back to allow every library."},
	}
	return Screen{
		Phase: PhaseLibraries, Title: "The list of exposed libraries could not be read", Consent: true,
		Sections: []Section{hint(`"expose" limits the libraries that an agent may look up. Without it, every library is allowed.`)},
		Options: defaultFirst(
			Row{Label: "List the libraries again", Choose: open{list}},
			Row{Label: "Allow every library", Choose: askLostExpose.set(config.KeyExpose)}),
	}
}
