package flow

import (
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe"
)

// scanStep asks whose libraries the server should describe.
type scanStep struct {
	interpreters []probe.Interpreter
	automatic    *probe.Survey // the project with no scan_python
	selection
}

func newScanStep(s *session, d drafts) step {
	survey := s.project.surveyAfter(d.answered)
	inFile, chosen := configuredPython(survey, d.base, config.KeyScanPython), configuredPython(survey, d.answered, config.KeyScanPython)
	automatic := s.project.survey
	if d.base.Set(config.KeyScanPython) == nil {
		automatic = s.project.surveyAfter(d.base)
	}
	interpreters := unique(slices.Concat(inFile, chosen, automatic.Interpreters), pythonOf)
	if values, found := s.form.suggestion(askScan, config.KeyScanPython); found {
		chosen = filter(interpreters, func(i probe.Interpreter) bool { return len(values) > 0 && i.Python == absolutePath(s, values[0]) })
	} else if s.form.single && len(chosen) == 0 && s.project.tiedEnvironments() > 0 { // automatic would leave the tie
		chosen = interpreters
	}
	s.project.probe(survey, nil, interpreters)
	return scanStep{interpreters: interpreters, automatic: automatic, selection: newSelection(PhaseScan, inFile, chosen, pythonOf)}
}

func pythonOf(i probe.Interpreter) string { return i.Python }

func (c scanStep) screen(s *session) Screen {
	rows := []Row{c.automaticRow(c.describeAutomatic(s), askScan.set(config.KeyScanPython))}
	for _, i := range c.interpreters {
		use := askScan.set(config.KeyScanPython, i.Python)
		rows = append(rows, c.choice(interpreterRow(s, i), i.Python, s.project.interpreters[i.Python], use))
	}
	path := &pathStep{
		phase: PhaseScan, title: "Where is the Python?", about: "Give an interpreter, or its environment's folder.",
		question: askScan, keys: []config.Key{config.KeyScanPython},
	}
	rows = append(rows, Row{Label: "Type a path", Choose: open{path}})
	return Screen{
		Phase: PhaseScan, Title: "Whose libraries should lcp describe?", Busy: busyProbing(rows), Retry: probeAgain,
		Sections: append(s.form.intro("Pick the environment that your code runs in."), Section{Rows: rows}),
	}
}

func (c scanStep) describeAutomatic(s *session) string {
	switch survey := c.automatic; {
	case s.form.scope == config.ScopeGlobal:
		return "each project's own environment"
	case survey.Scan != nil:
		return "now " + s.path(survey.Scan.Python) + " (" + survey.Scan.Source + ")"
	case survey.ScanFault != nil:
		return "would not start: " + survey.ScanFault.Detail
	}
	return "the project has no environment, so it follows the launcher"
}

// timeoutStep asks how long one scan may take.
type timeoutStep struct{ drafts }

func (t timeoutStep) screen(s *session) Screen {
	values, suggested := s.form.suggestion(askTimeout, config.KeyScanTimeout)
	if !suggested {
		values = valuesOf(t.answered, config.KeyScanTimeout)
	}
	return Screen{
		Phase: PhaseScan, Title: "How many seconds may one scan take?",
		Sections: s.form.intro("Raise this if a large library times out. Empty leaves it to lcp."),
		Input:    &Input{Value: strings.Join(values, ""), Placeholder: "lcp's default", Optional: true},
	}
}

func (timeoutStep) submit(_ *session, text string) Msg {
	return askTimeout.set(config.KeyScanTimeout, strings.Fields(text)...)
}
