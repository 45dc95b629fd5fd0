package flow

import (
	"os"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
)

// fileStep asks which config file to write.
type fileStep struct{}

func (fileStep) screen(s *session) Screen {
	option := func(scope config.Scope, label, why string) Row {
		f := s.form
		if scope != f.scope {
			f = form{scope: scope}
		}
		path := config.NewDraft(s.Host, s.Dir, s.project.survey.Config, scope).Path()
		return Row{Label: label, Note: s.path(path), Why: why, Default: scope == s.form.scope, Choose: sequence{f, askLauncher}}
	}
	var options []Row
	if s.Host.CanBeProject(s.Dir) {
		options = append(options, option(config.ScopeProject, "This project", "counts here only, and can be committed"))
	}
	return Screen{
		Phase: PhaseFile, Title: "Where should the settings go?",
		Sections: []Section{hint("The first file that exists wins; nothing is merged.\n" + describeActiveFile(s))},
		Options: append(options,
			option(config.ScopeGlobal, "Every project", "counts wherever a project has no file of its own"),
			Row{Label: "Another project", Why: "pick its folder", Choose: open{folderStep{}}}),
	}
}

func describeActiveFile(s *session) string {
	lookup := s.project.survey.Config
	switch {
	case lookup.Active == nil:
		return "There is none today, and lcp may need none."
	case lookup.Active.Scope == config.ScopeOptions:
		return "There is none today, so the plugin's options count."
	case len(lookup.Hidden) == 0:
		return s.path(lookup.Active.Path) + " wins today."
	}
	var hidden []string
	for _, file := range lookup.Hidden {
		hidden = append(hidden, s.path(file.Path))
	}
	return s.path(lookup.Active.Path) + " wins today, and hides " + strings.Join(hidden, " and ") + "."
}

// folderStep moves the wizard to another project.
type folderStep struct{}

func (folderStep) screen(s *session) Screen {
	return Screen{
		Phase: PhaseFile, Title: "Which folder is the project in?",
		Sections: []Section{hint("A relative path counts from " + s.path(s.Dir) + ".")},
		Input:    &Input{Placeholder: "path to the folder", Complete: pathCompleter(s, true)},
	}
}

func (folderStep) submit(s *session, text string) Msg {
	dir := absolutePath(s, text)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return refuse{dir + " is not a folder."}
	}
	if !s.Host.CanBeProject(dir) {
		return refuse{dir + " cannot be a project; use the global file instead."}
	}
	s.Dir = dir
	return startOver
}

// rebuildStep shows a file that cannot be parsed, at its faulty line.
type rebuildStep struct {
	path     string
	problems []doctor.Finding
}

func (r rebuildStep) screen(s *session) Screen {
	const why = "you see the diff first, and the old file is backed up"
	return Screen{
		Phase: PhaseFile, Title: s.path(r.path) + " cannot be read as JSON", Retry: probeAgain,
		Sections: []Section{findings(r.problems...)},
		Options: defaultFirst(
			Row{Label: "Rebuild it from what can be read", Why: why, Choose: answer{question: askRebuild}},
			Row{Label: "I have edited it: read it again", Choose: probeAgain}),
	}
}

// fileErrorStep says why the file cannot be edited at all.
type fileErrorStep struct{ err error }

var startOverRow = Row{Label: "Start over", Choose: startOver}

func (f fileErrorStep) screen(*session) Screen {
	return Screen{
		Phase: PhaseFile, Title: "This file cannot be changed",
		Sections: []Section{paragraph("", f.err.Error())}, Options: defaultFirst(startOverRow),
	}
}
