package flow

import (
	"lcp-configure/config/safetext"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/install"
	"lcp-configure/tui/render"
)

// installStep shows the commands of one way to install lcp, and offers the others.
type installStep struct {
	installs []install.Plan
	chosen   int
}

func (i installStep) screen(s *session) Screen {
	plan := i.installs[i.chosen]
	commands := func(p render.Page) (out string) {
		for _, command := range plan.Script {
			out += p.Paragraph(render.Quiet.Render("  $ "), render.Text(safetext.Command(p.Host.OS, command.Argv...)))
		}
		return out
	}
	effect := "This downloads lcp. The project's environment is left as it is."
	if plan.InProject {
		effect = "This downloads lcp and its dependencies into the project's environment."
	}
	run := &commandStep{
		phase: PhaseLauncher, title: plan.Label, busy: "Installing", task: applyFix(s.project.survey, doctor.Install{Plan: plan}),
		onSuccess: sequence{completed{text: "Done: " + plan.Label}, reload{}, restart{overviewStep{}}},
	}
	options := defaultFirst(Row{Label: "Run it", Key: KeyYes, Choose: open{run}})
	for n, other := range i.installs {
		if n != i.chosen {
			instead := sequence{back{}, open{installStep{installs: i.installs, chosen: n}}}
			options = append(options, Row{Label: "Or " + lowerFirst(other.Label), Choose: instead})
		}
	}
	return Screen{
		Phase: PhaseLauncher, Title: plan.Label + "?", Consent: true,
		Sections: []Section{hint(effect), {Text: commands}}, Options: append(options, goBack),
	}
}

var goBack = Row{Label: "Go back", Key: KeyNo, Choose: back{}}

// commandStep shows the live output of a task that sends outputLine and returns finished. Going back cancels it.
type commandStep struct {
	phase       Phase
	title, busy string
	task        task
	onSuccess   Msg

	output []string
	err    error
}

func (c *commandStep) start(*session) Msg {
	c.output, c.err = []string{}, nil
	return c.task
}

func (c *commandStep) update(_ *session, msg Msg) Msg {
	switch msg := msg.(type) {
	case outputLine:
		c.output = append(c.output, string(msg))
	case finished:
		if msg.err == nil {
			return c.onSuccess
		}
		c.err = msg.err
	}
	return nil
}

func (c *commandStep) screen(*session) Screen {
	screen := Screen{Phase: c.phase, Title: c.title, Busy: c.busy, Sections: []Section{{Log: c.output}}}
	if c.err != nil {
		screen.Busy, screen.Sections = "", append(screen.Sections, errorText(c.err))
		screen.Options = defaultFirst(Row{Label: "Go back", Choose: back{}}, Row{Label: "Try again", Choose: reopen{}})
	}
	return screen
}
