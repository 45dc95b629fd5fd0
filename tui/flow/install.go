package flow

import (
	"context"
	"strings"

	"lcp-configure/config/safetext"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/doctor/repair"
	"lcp-configure/tui/render"
)

// confirmInstall shows just what one of the installs would run.
func (w *Wizard) confirmInstall(installs []doctor.Install, chosen int) page {
	install := installs[chosen]
	commands := func(p render.Page) (out string) {
		for _, argv := range install.Commands {
			out += p.Paragraph(render.Quiet.Render("  $ "), render.Text(safetext.Command(p.Host.OS, argv...)))
		}
		return out
	}
	effect := "This downloads lcp. The project's environment is left as it is."
	if install.InProject {
		effect = "This downloads lcp and its dependencies into the project's environment."
	}
	rows := []Row{{Label: "Run it", Key: KeyYes, Default: true, Choose: w.opens(w.install(install))}}
	for i, other := range installs {
		if i != chosen {
			rows = append(rows, Row{Label: "Or " + midSentence(other.Label), Choose: func() { w.replace(w.confirmInstall(installs, i)) }})
		}
	}
	rows = append(rows, Row{Label: "Go back", Key: KeyNo, Choose: w.back})
	return fixed(Screen{Step: StepLauncher, Title: install.Label + "?", Consent: true, Sections: []Section{explain(effect), {Text: commands}, choices(rows...)}})
}

// install runs an install with its output showing. Going back ends it.
func (w *Wizard) install(install doctor.Install) page {
	return func() func() Screen {
		screen := Screen{Step: StepLauncher, Title: install.Label, Busy: "Installing", Sections: []Section{{Log: []string{}}}}
		machine := w.options.Host
		w.jobs.start(w.visit, func(ctx context.Context) func() {
			err := repair.Install(ctx, machine, install, lineFunc(func(line string) {
				w.jobs.post(ctx, func() { screen.Sections[0].Log = append(screen.Sections[0].Log, line) })
			}))
			return func() {
				if err == nil {
					w.result.done = append(w.result.done, "Done: "+install.Label)
					w.startOver()
					return
				}
				screen.Busy = ""
				screen.Sections = append(screen.Sections, trouble(err),
					choices(Row{Label: "Go back", Default: true, Choose: w.back}, Row{Label: "Try again", Choose: w.enter}))
			}
		})
		return func() Screen { return screen }
	}
}

// lineFunc takes an install's output, which comes a line to each write.
type lineFunc func(string)

func (f lineFunc) Write(line []byte) (int, error) {
	f(strings.TrimSuffix(string(line), "\n"))
	return len(line), nil
}
