package flow

import (
	"os"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/doctor/repair"
)

func (w *Wizard) chooseFile() func() Screen {
	survey := w.look.survey
	row := func(scope config.Scope, label, why string) Row {
		draft := config.NewDraft(survey.Host, survey.Dir, survey.Config, scope)
		return Row{
			Label: label, Note: w.path(draft.Path()), Why: why, Default: scope == w.plan.scope,
			Choose: func() {
				if scope != w.plan.scope {
					w.plan = plan{scope: scope}
				}
				w.ask(askLauncher)
			},
		}
	}
	var rows []Row
	if survey.Host.CanBeProject(survey.Dir) {
		rows = append(rows, row(config.ScopeProject, "This project", "counts here only, and can be committed"))
	}
	rows = append(rows,
		row(config.ScopeGlobal, "Every project", "counts wherever a project has no file of its own"),
		Row{Label: "Another project", Why: "pick its folder", Choose: w.opens(w.pickFolder)})
	return still(Screen{Step: StepFile, Title: "Where should the settings go?", Sections: []Section{
		explain("The first file that exists wins; nothing is merged.\n" + w.winner()), choices(rows...),
	}})
}

func (w *Wizard) winner() string {
	lookup := w.look.survey.Config
	switch {
	case lookup.Active == nil:
		return "There is none today, and lcp may need none."
	case lookup.Active.Scope == config.ScopeOptions:
		return "There is none today, so the plugin's options count."
	case len(lookup.Hidden) == 0:
		return w.path(lookup.Active.Path) + " wins today."
	}
	var hidden []string
	for _, file := range lookup.Hidden {
		hidden = append(hidden, w.path(file.Path))
	}
	return w.path(lookup.Active.Path) + " wins today, and hides " + strings.Join(hidden, " and ") + "."
}

func (w *Wizard) pickFolder() func() Screen {
	submit := func(text string) {
		dir := w.absolute(text)
		switch info, err := os.Stat(dir); {
		case err != nil || !info.IsDir():
			w.refusal = dir + " is not a folder."
		case !w.options.Host.CanBeProject(dir):
			w.refusal = dir + " cannot be a project; use the global file instead."
		default:
			w.options.Dir = dir
			w.forget()
		}
	}
	return still(Screen{
		Step: StepFile, Title: "Which folder is the project in?",
		Sections: []Section{explain("A relative path counts from " + w.here() + ".")},
		Field:    &Field{Placeholder: "path to the folder", Complete: w.completer(true), Submit: submit},
	})
}

// confirmRebuild shows a file that cannot be parsed, at its faulty line.
func (w *Wizard) confirmRebuild(d drafts, then question) func() Screen {
	file := d.base.Draft.File()
	rebuild := func() {
		if w.record(askRebuild, func(change *repair.Change) error { return change.Apply(doctor.Remedy{Rebuild: true}) }) {
			w.replace(w.pageFor(then))
		}
	}
	alone := *w.look.survey // the file need not be the one that wins
	alone.Config = config.Lookup{Active: file}
	fault := findings(problems(doctor.CheckConfig(w.visit, &alone))...)
	return still(Screen{Step: StepFile, Title: w.path(file.Path) + " cannot be read as JSON", Retry: w.reprobe, Sections: []Section{
		fault,
		choices(
			Row{Label: "Rebuild it from what can be read", Why: "you see the diff first, and the old file is backed up", Default: true, Choose: rebuild},
			Row{Label: "I have edited it: read it again", Choose: w.reprobe}),
	}})
}

// recoverExpose asks for an allow-list that could not be read, since going on
// without it would expose every library.
func (w *Wizard) recoverExpose(d drafts, then question) func() Screen {
	answer := func(names ...string) bool { return w.record(askLostExpose, set(config.KeyExpose, names...)) }
	list := func() func() Screen {
		return w.pickNames(d, Screen{Title: "Which libraries were exposed?"}, &Picker{Empty: "Tick at least one, or go back to allow every library.", Submit: func(names []string) {
			if len(names) == 0 {
				w.refusal = "Nothing is ticked."
			} else if answer(names...) {
				w.skip()
				w.replace(w.pageFor(then))
			}
		}}, nil)
	}
	return still(Screen{Step: StepLibraries, Title: "The list of exposed libraries could not be read", Consent: true, Sections: []Section{
		explain(`"expose" limits the libraries that an agent may look up. Without it, every library is allowed.`),
		choices(
			Row{Label: "List the libraries again", Default: true, Choose: w.opens(list)},
			Row{Label: "Allow every library", Choose: func() {
				if answer() {
					w.replace(w.pageFor(then))
				}
			}}),
	}})
}
