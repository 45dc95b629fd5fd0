package flow

import (
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor/repair"
)

func (w *Wizard) chooseScan(d drafts) func() Screen {
	survey := d.answered.Survey()
	inFile, chosen := namedScan(survey, d.base), namedScan(survey, d.answered)
	automatic := w.automaticScan()
	var interpreters []probe.Interpreter
	for _, i := range slices.Concat(inFile, chosen, automatic.Interpreters) {
		if !slices.ContainsFunc(interpreters, samePython(i.Python)) {
			interpreters = append(interpreters, i)
		}
	}
	w.probe(survey, nil, interpreters)
	if values, found := w.suggestion(askScan, config.KeyScanPython); found {
		chosen = slices.DeleteFunc(slices.Clone(interpreters), func(i probe.Interpreter) bool { return len(values) == 0 || i.Python != w.absolute(values[0]) })
	} else if w.plan.short && len(chosen) == 0 && w.rivals() > 0 { // "automatic" would leave the question open
		chosen = interpreters[:1]
	}
	return func() Screen {
		rows := []Row{{
			Label: "Automatic", Note: "writes nothing", Why: w.describeAutomatic(automatic), Default: len(chosen) == 0,
			Choose: func() { w.answer(askScan, set(config.KeyScanPython)) },
		}}
		for _, i := range interpreters {
			row, answer := w.interpreterRow(i), set(config.KeyScanPython, i.Python)
			kept := slices.ContainsFunc(inFile, samePython(i.Python))
			if kept {
				answer = nil
			}
			row.Default = slices.ContainsFunc(chosen, samePython(i.Python))
			rows = append(rows, w.choosable(row, kept, func() { w.answer(askScan, answer) }))
		}
		rows = append(rows, Row{Label: "Type a path", Choose: w.typeInterpreter})
		return Screen{Step: StepScan, Title: "Whose libraries should lcp describe?", Busy: busyWith(rows), Retry: w.reprobe, Sections: []Section{
			w.intro("Pick the environment that your code runs in."), choices(rows...),
		}}
	}
}

func samePython(python string) func(probe.Interpreter) bool {
	return func(i probe.Interpreter) bool { return i.Python == python }
}

// namedScan is the interpreter that the file being edited names, if it names one.
func namedScan(survey *probe.Survey, change *repair.Change) []probe.Interpreter {
	file := change.Draft.File()
	if file.Settings.ScanPython == "" {
		return nil
	}
	return []probe.Interpreter{survey.InterpreterAt(config.KeyScanPython, file.Resolve(file.Settings.ScanPython), sourceOf(file, config.KeyScanPython))}
}

// automaticScan is the project as it would be with no scan_python.
func (w *Wizard) automaticScan() *probe.Survey {
	change, err := w.draft(askScan)
	if err != nil || change.Set(config.KeyScanPython) != nil {
		return w.look.survey
	}
	return change.Survey()
}

func (w *Wizard) describeAutomatic(survey *probe.Survey) string {
	switch {
	case w.plan.scope == config.ScopeGlobal:
		return "each project's own environment"
	case survey.Scan != nil:
		return "now " + w.path(survey.Scan.Python) + " (" + survey.Scan.Source + ")"
	case survey.ScanFault != nil:
		return "would not start: " + survey.ScanFault.Detail
	}
	return "the project has no environment, so it follows the launcher"
}

func (w *Wizard) typeTimeout(d drafts) func() Screen {
	value := d.chosen(config.KeyScanTimeout)
	if suggested, found := w.suggestion(askTimeout, config.KeyScanTimeout); found {
		value = suggested
	}
	submit := func(text string) {
		var values []string
		if text = strings.TrimSpace(text); text != "" {
			values = []string{text}
		}
		w.answer(askTimeout, set(config.KeyScanTimeout, values...))
	}
	return still(Screen{
		Step: StepScan, Title: "How many seconds may one scan take?",
		Sections: []Section{w.intro("Raise this if a large library times out. Empty leaves it to lcp.")},
		Field:    &Field{Value: strings.Join(value, ""), Placeholder: "lcp's default", Optional: true, Submit: submit},
	})
}
