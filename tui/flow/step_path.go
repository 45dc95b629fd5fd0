package flow

import (
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/repair"
	"lcp-configure/probe/trust"
	"lcp-configure/tui/render"
)

// pathStep takes the path of a launcher or a scan interpreter, and accepts it once it has passed its probe.
type pathStep struct {
	phase        Phase
	title, about string
	question     question
	keys         []config.Key // the first is set; the config may move the path to another

	text     string
	checking *repair.Change // the result for an earlier path is ignored
	failure  *probe.Failure
}

func (p *pathStep) screen(s *session) Screen {
	screen := Screen{
		Phase: p.phase, Title: p.title, Sections: []Section{hint(p.about + " It is probed first.")},
		Input: &Input{Value: p.text, Placeholder: "path", Complete: pathCompleter(s, false)},
	}
	if p.checking != nil {
		screen.Busy = "Probing"
	}
	if failure := p.failure; failure != nil && failure.Run != nil {
		detail := func(page render.Page) string { return commandDetail(page, failure) }
		screen.Sections = append(screen.Sections, Section{Below: true, Text: detail})
	}
	return screen
}

func (p *pathStep) answer() answer { return p.question.set(p.keys[0], unquote(p.text)) }

func (p *pathStep) submit(s *session, text string) Msg {
	p.text, p.checking, p.failure = text, nil, nil
	if unquote(text) == "" {
		return refuse{"Type a path, or go back."}
	}
	change, err := s.form.with(p.answer()).change(s.project, p.question+1)
	if err != nil {
		return refuse{err.Error()}
	}
	p.checking = change
	return checkChange(change)
}

func (p *pathStep) update(s *session, msg Msg) Msg {
	result, isChecked := msg.(checked)
	if !isChecked || result.change != p.checking {
		return nil
	}
	p.checking = nil
	refusals := filter(result.refusals, func(r repair.Refusal) bool { return slices.Contains(p.keys, r.Key) })
	if len(refusals) == 0 {
		return p.answer()
	}
	if request := refusals[0].Failure.Pending; request != nil {
		return open{approveStep{phase: p.phase, pending: []trust.Pending{*request}}}
	}
	p.failure = refusals[0].Failure
	return refuse{s.path(refusals[0].Path) + " cannot be used: " + p.failure.Summary}
}
