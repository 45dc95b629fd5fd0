package flow

import (
	"path/filepath"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor/repair"
)

func (w *Wizard) chooseLauncher(d drafts) func() Screen {
	survey := d.answered.Survey()
	inFile, chosen := namedLaunchers(survey, d.base), namedLaunchers(survey, d.answered)
	var launchers []probe.Launcher
	for _, l := range slices.Concat(inFile, chosen, survey.Launchers) {
		// The config holds one path, so a downloader's command line cannot be pinned.
		if l.Origin != probe.FromDownload && !slices.ContainsFunc(launchers, sameLauncher(l)) {
			launchers = append(launchers, l)
		}
	}
	w.probe(survey, launchers, nil)
	if values, found := w.suggestion(askLauncher, config.KeyCommand); found && len(values) == 0 {
		chosen = nil
	}
	leads := func(list []probe.Launcher, l probe.Launcher) bool { return len(list) > 0 && sameLauncher(l)(list[0]) }
	return func() Screen {
		rows := []Row{{
			Label: "Automatic", Note: "writes nothing", Why: "the first that works, at every start", Default: len(chosen) == 0,
			Choose: func() { w.answer(askLauncher, useLauncher("", "")) },
		}}
		for _, l := range launchers {
			row, answer := w.launcherRow(l), useLauncher(keyOf(l), l.Argv[0])
			if leads(inFile, l) {
				answer = nil
			}
			row.Default = leads(chosen, l)
			rows = append(rows, w.choosable(row, leads(inFile, l), func() { w.answer(askLauncher, answer) }))
		}
		rows = append(rows, Row{Label: "Type a path", Choose: w.typeLauncher})
		if installs := w.look.installs; len(installs) > 0 {
			rows = append(rows, Row{Label: "Install lcp", Choose: w.opens(w.confirmInstall(installs, 0))})
		}
		return Screen{Step: StepLauncher, Title: "Which launcher should run the lcp server?", Busy: busyWith(rows), Retry: w.reprobe, Sections: []Section{
			w.intro("It can live anywhere. Whose libraries it describes is the next step."), choices(rows...),
		}}
	}
}

func sameLauncher(a probe.Launcher) func(probe.Launcher) bool {
	return func(b probe.Launcher) bool { return launcherID(a) == launcherID(b) }
}

func keyOf(l probe.Launcher) config.Key {
	if l.Form == probe.Module {
		return config.KeyPython
	}
	return config.KeyCommand
}

// namedLaunchers are those in the file being edited, which need not be the one that wins.
func namedLaunchers(survey *probe.Survey, change *repair.Change) []probe.Launcher {
	var named []probe.Launcher
	file := change.Draft.File()
	if command := file.Settings.Command; command != "" {
		named = append(named, probe.ProgramLauncher(survey.Host, file.Resolve(command), probe.FromConfig, sourceOf(file, config.KeyCommand)))
	}
	if python := file.Settings.Python; python != "" {
		env := survey.InterpreterAt(config.KeyPython, file.Resolve(python), sourceOf(file, config.KeyPython)).Env
		named = append(named, probe.ModuleLauncher(env, probe.FromConfig))
	}
	return named
}

func sourceOf(file *config.File, key config.Key) string {
	return string(key) + " in " + filepath.Base(file.Path)
}

// useLauncher pins a launcher, or with no key none. "python" also names the scan
// interpreter; where changing it would move the scan, scan_python keeps that in place.
func useLauncher(key config.Key, path string) edit {
	return func(change *repair.Change) error {
		scanned := change.Survey().Scan
		var steps []edit
		switch key {
		case config.KeyCommand:
			steps = []edit{set(key, path)}
		case config.KeyPython:
			steps = []edit{set(config.KeyCommand), set(key, path)}
		default:
			steps = []edit{set(config.KeyCommand), set(config.KeyPython)}
		}
		for _, step := range steps {
			if err := step(change); err != nil {
				return err
			}
		}
		if scanned == nil || scanned.Fault != nil || change.Draft.File().Scope == config.ScopeGlobal || change.Survey().Scans(*scanned) {
			return nil
		}
		return change.Draft.Set(config.KeyScanPython, scanned.Python) // not through Set, which takes a path for the person's own choice
	}
}
