package flow

import (
	"path/filepath"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/repair"
)

// launcherStep asks what should run the server.
type launcherStep struct {
	launchers []probe.Launcher
	selection
}

func newLauncherStep(s *session, d drafts) step {
	survey := s.project.surveyAfter(d.answered)
	inFile, chosen := configuredLaunchers(survey, d.base), configuredLaunchers(survey, d.answered)
	// The config holds one path, so a downloader's command line cannot be pinned.
	installed := filter(survey.Launchers, func(l probe.Launcher) bool { return l.Origin != probe.FromDownload })
	launchers := unique(slices.Concat(inFile, chosen, installed), launcherID)
	if values, found := s.form.suggestion(askLauncher, config.KeyCommand); found && len(values) == 0 {
		chosen = nil
	}
	s.project.probe(survey, launchers, nil)
	return launcherStep{launchers: launchers, selection: newSelection(PhaseLauncher, inFile, chosen, launcherID)}
}

func (c launcherStep) screen(s *session) Screen {
	rows := []Row{c.automaticRow("the first that works, at every start", askLauncher.set(config.KeyPython))}
	for _, l := range c.launchers {
		use := askLauncher.set(config.KeyCommand, l.Argv[0])
		if l.Form == probe.Module {
			use.key = config.KeyPython
		}
		rows = append(rows, c.choice(launcherRow(s, l), launcherID(l), launcherResult(s.project, l), use))
	}
	path := &pathStep{
		phase: PhaseLauncher, title: "Where is lcp?", about: "Give an lcp program, or a Python that has lcp.",
		question: askLauncher, keys: []config.Key{config.KeyCommand, config.KeyPython},
	}
	rows = append(rows, Row{Label: "Type a path", Choose: open{path}})
	if d := s.project.diagnosis; d != nil && len(d.installs) > 0 {
		rows = append(rows, Row{Label: "Install lcp", Choose: open{installsStep{installs: d.installs}}})
	}
	return Screen{
		Phase: PhaseLauncher, Title: "Which launcher should run the lcp server?", Busy: busyProbing(rows), Retry: probeAgain,
		Sections: append(s.form.intro("It can live anywhere. Whose libraries it describes is the next step."), Section{Rows: rows}),
	}
}

// configuredLaunchers are those in the file being edited, which need not be the active one.
func configuredLaunchers(survey *probe.Survey, change *repair.Change) (launchers []probe.Launcher) {
	file := change.Draft.File()
	if command := file.Settings.Command; command != "" {
		source := sourceOf(file, config.KeyCommand)
		launchers = append(launchers, probe.ProgramLauncher(survey.Host, file.Resolve(command), probe.FromConfig, source))
	}
	for _, python := range configuredPython(survey, change, config.KeyPython) {
		launchers = append(launchers, probe.ModuleLauncher(python.Env, probe.FromConfig))
	}
	return launchers
}

// configuredPython is the interpreter that a key names, if it is set.
func configuredPython(survey *probe.Survey, change *repair.Change, key config.Key) (interpreters []probe.Interpreter) {
	file := change.Draft.File()
	for _, path := range file.Settings.Values(key) {
		interpreters = append(interpreters, survey.InterpreterAt(key, file.Resolve(path), sourceOf(file, key)))
	}
	return interpreters
}

func sourceOf(file *config.File, key config.Key) string {
	return string(key) + " in " + filepath.Base(file.Path)
}
