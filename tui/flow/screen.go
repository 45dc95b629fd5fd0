package flow

import (
	"fmt"

	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

// Screen is one question with the facts behind it. Its strings may hold other
// people's text, so a front end makes them safe; Section.Text is safe already.
type Screen struct {
	Serial   int // changes with each question, and not as one fills in
	Phase    Phase
	Title    string
	Sections []Section
	Roles    []Role // unless the sections show them
	// RolesYield shows the roles only where they push nothing else out.
	RolesYield bool
	// Numbered is true on the way through every setting, where Phase tells the progress.
	Numbered bool

	// At most one of these takes the answer. With none, it is a row of the sections, which may change at any time.
	Options []Row
	Input   *Input
	Picker  *Picker

	Consent bool   // in the line-by-line mode, Enter alone is no answer
	Refusal string // why the last answer was not accepted
	Busy    string // what the screen waits for, if anything
	Live    bool   // it shows a program's output as it comes, and takes no answer meanwhile
	Back    Msg    // nil where there is no way back
	Retry   Msg    // nil where there is nothing to probe

	showsRoles, hasVerdict, noBack bool
}

// Rows lists the rows of every section, and then the options.
func (s Screen) Rows() (rows []Row) {
	for _, section := range s.Sections {
		rows = append(rows, section.Rows...)
	}
	return append(rows, s.Options...)
}

// Phase is a screen's place in the numbered sequence that the person sees.
type Phase int

// The phases, in order.
const (
	PhaseOverview Phase = iota + 1
	PhaseFile
	PhaseLauncher
	PhaseScan
	PhaseLibraries
	PhaseSave

	Phases = int(PhaseSave)
)

func (p Phase) String() string {
	return [...]string{"Overview", "Config file", "Launcher", "Scan interpreter", "Libraries", "Save and prove"}[p-1]
}

// Section is a text, a program's output, or a list of rows under a heading.
type Section struct {
	Text    func(render.Page) string
	Log     []string // only ever grows
	Heading string
	About   string // beside the heading
	Rows    []Row
	Below   bool // the text follows the input and its refusal, so the input stays in place

	Whole    bool // the text never scrolls
	Optional bool // the text is left out if it does not fit
	Joined   bool // no empty line comes before the text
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
	NeedsApproval
	Idle // it did not run, and nothing is wrong with that
)

// Row is a fact, or with Choose an answer.
type Row struct {
	State          State
	Label, Note    string
	IsPath         bool   // shorten the label in the middle
	Why            string // a second line
	Key            string // a shortcut
	Default, InUse bool
	Detail         func(render.Page) string
	Choose         Msg
}

// The shortcuts.
const (
	KeyYes      = "y"
	KeyNo       = "n"
	KeySettings = "s"
	KeyExpose   = "e"
	// KeyDeclared is for a Picker, where letters are text.
	KeyDeclared = "+"
)

// Input takes one line of text.
type Input struct {
	Value, Placeholder string
	Optional           bool                       // left empty, it means what the placeholder says
	Complete           func(text string) []string // may be nil
}

// Role is the launcher or the scan interpreter in use, with the reason.
type Role struct{ Name, Value, Why string }

func defaultFirst(rows ...Row) []Row {
	if len(rows) > 0 {
		rows[0].Default = true
	}
	return rows
}

func paragraph(lead, text string) Section {
	return Section{Text: func(p render.Page) string { return p.Paragraph(lead, render.Text(text)) }}
}

func hint(text string) Section {
	return Section{Text: func(p render.Page) string { return render.Paint(render.Quiet, p.Paragraph("", render.Text(text))) }}
}

func errorText(err error) Section { return paragraph(render.Mark(doctor.Error)+" ", err.Error()) }

func findings(list ...doctor.Finding) Section {
	return Section{Text: func(p render.Page) string { return p.BriefFindings(list) }}
}

func success(p render.Page, text string) string {
	return p.Paragraph(render.Good.Render(render.MarkGood)+" ", render.Text(text))
}

func warning(p render.Page, text string) string {
	return p.Paragraph(render.Mark(doctor.Warning)+" ", render.Text(text))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
