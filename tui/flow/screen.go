package flow

import (
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/trust"
	"lcp-configure/tui/render"
)

// Screen is one question with the facts behind it. Its strings may hold other
// people's text, so a front end makes them safe; Section.Text is safe already.
type Screen struct {
	// Serial changes when another question is asked, and not as this one fills in.
	Serial   int
	Step     Step
	Title    string
	Sections []Section
	// Roles are given unless the sections show them.
	Roles []Role

	// The answer is typed into the Field or ticked in the Picker, if there is
	// one. Otherwise it is one of the sections' rows.
	Field  *Field
	Picker *Picker
	// Consent says that a bare Enter on a plain line is too little for an answer.
	Consent bool
	// Refusal is why the last answer was not taken.
	Refusal string
	// Busy names what the screen waits for, if anything.
	Busy string

	Back  func() // nil where there is no way back
	Retry func() // nil where there is nothing to probe

	showsRoles bool
	verdict    bool // it shows doctor's, so leaving from here is finishing
}

// Step is one of the wizard's six parts.
type Step int

// The steps, in order.
const (
	StepOverview Step = iota + 1
	StepFile
	StepLauncher
	StepScan
	StepLibraries
	StepSave

	Steps = int(StepSave)
)

func (s Step) String() string {
	return [...]string{"Overview", "Config file", "Launcher", "Scan interpreter", "Libraries", "Save and prove"}[s-1]
}

// Section is a text, a program's output, or a list of rows under a heading.
type Section struct {
	Text    func(render.Page) string
	Log     []string // only ever grows
	Heading string
	Rows    []Row
	// Below puts a text after the field and its refusal, so that the field stays where it was.
	Below bool
}

// State is what a row's mark says.
type State int

// The states.
const (
	Plain State = iota
	Waiting
	Probing
	Works
	Fails
	Held // it waits for approval
	Idle // it did not run, and nothing is wrong with that
)

// Row is a fact, or with Choose an answer.
type Row struct {
	State       State
	Label, Note string
	IsPath      bool   // the label's end says most
	Why         string // a second line
	Key         string // chooses it at a stroke
	Default     bool
	InUse       bool
	Detail      func(render.Page) string
	Choose      func()

	hold *trust.Hold // if Held
}

// The keys that choose a row at a stroke.
const (
	KeyYes      = "y"
	KeyNo       = "n"
	KeySettings = "s"
)

// Field takes one line of text.
type Field struct {
	Value, Placeholder string
	Optional           bool // left empty, it means what the placeholder says
	// Complete, if set, lists the ways in which the text could go on.
	Complete func(text string) []string
	Submit   func(text string)
}

// Rows lists the rows of every section.
func (s Screen) Rows() []Row {
	var rows []Row
	for _, section := range s.Sections {
		rows = append(rows, section.Rows...)
	}
	return rows
}

func say(text string) Section {
	return Section{Text: func(p render.Page) string { return p.Paragraph("", render.Text(text)) }}
}

func explain(text string) Section {
	return Section{Text: func(p render.Page) string { return render.Paint(render.Quiet, p.Paragraph("", render.Text(text))) }}
}

func choices(rows ...Row) Section { return Section{Rows: rows} }

func good(p render.Page, text string) string {
	return p.Paragraph(render.Good.Render(render.MarkGood)+" ", render.Text(text))
}

func trouble(err error) Section {
	return Section{Text: func(p render.Page) string {
		return p.Paragraph(render.Mark(doctor.Error)+" ", render.Text(err.Error()))
	}}
}

func warn(p render.Page, text string) string {
	return p.Paragraph(render.Warn.Render(render.MarkWarn)+" ", render.Text(text))
}

func findings(list ...doctor.Finding) Section {
	return Section{Text: func(p render.Page) string { return causes(p, list) }}
}

// causes is Page.Findings for a small screen: with no codes, and without the fixes that the wizard offers itself.
func causes(p render.Page, list []doctor.Finding) (out string) {
	for _, finding := range list {
		out += p.Paragraph(render.Mark(finding.Severity)+" ", render.Text(finding.Message))
		for _, line := range finding.Evidence {
			out += p.Paragraph("    ", render.Paint(render.Quiet, render.Text(line)))
		}
		if finding.Fix != "" && finding.Remedy == nil {
			out += p.Paragraph("  Fix: ", render.Paint(render.Accent, render.Text(finding.Fix)))
		}
	}
	return out
}
