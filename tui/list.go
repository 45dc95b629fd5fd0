package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

const (
	pointer = "❯"
	// shortestColumn leaves room for the labels that are not paths, which do not widen it.
	shortestColumn = 16
)

var focused = render.Accent.Bold(true)

// list draws rows in two columns, where huh cannot: rows that change as probes answer,
// and thousands of names. Only those in view are styled.
type list struct {
	heading, about string
	rows           []flow.Row // with their text made safe
	marks          []string
	cursor         int // may lie outside
	width, column  int
}

// labelColumn gives the labels of the rows with a note what they need, up to half the width or what the notes leave.
func labelColumn(rows []flow.Row, width int) int {
	labels, notes := 0, 0
	for _, row := range rows {
		if row.Note != "" {
			labels, notes = max(labels, ansi.StringWidth(row.Label)), max(notes, ansi.StringWidth(row.Note))
		}
	}
	const lead = 8 // the pointer, a mark and the gap
	return min(labels, max((width-lead)/2, width-lead-notes))
}

// rowList lays a section out. Those with a heading line up their notes with each other's.
func (m *model) rowList(section flow.Section, cursor, width int) *list {
	l := &list{heading: section.Heading, about: section.About, cursor: cursor, width: width}
	hasMarks := slices.ContainsFunc(section.Rows, func(row flow.Row) bool { return row.State != flow.Plain })
	for _, row := range section.Rows {
		row.Label, row.Note, row.Why = safe(row.Label), safe(row.Note), safe(row.Why)
		mark := ""
		if hasMarks {
			mark = pad(m.mark(row.State), 2)
		}
		l.rows, l.marks = append(l.rows, row), append(l.marks, mark)
	}
	aligned := l.rows
	if section.Heading != "" {
		aligned = slices.DeleteFunc(m.screen.Rows(), func(row flow.Row) bool { return !row.IsPath })
		aligned = append(aligned, flow.Row{Label: strings.Repeat(" ", shortestColumn), Note: " "})
	}
	l.column = labelColumn(aligned, width)
	l.joinReasons()
	return l
}

// joinReasons makes a third column of the second lines, if all of them fit.
func (l *list) joinReasons() {
	notes, reasons, lead := 0, 0, 0
	for i, row := range l.rows {
		if row.Why != "" {
			notes, reasons = max(notes, ansi.StringWidth(row.Note)), max(reasons, ansi.StringWidth(row.Why))
			lead = ansi.StringWidth(l.marks[i])
			if ansi.StringWidth(row.Label) > l.column && row.Note == "" {
				return
			}
		}
	}
	for i, row := range l.rows {
		if row.Why != "" && !l.isNextAction(i) && 2+lead+l.column+2+notes+2+reasons <= l.width {
			l.rows[i].Note, l.rows[i].Why = pad(row.Note, notes)+"  "+row.Why, ""
		}
	}
}

func (l *list) rowHeight(i int) int {
	if l.isNextAction(i) {
		return len(l.drawNextAction(i))
	}
	return 1 + min(len(l.rows[i].Why), 1)
}

// isNextAction is true of the default among a list of choices, which is wrapped and never cut.
func (l *list) isNextAction(i int) bool { return l.rows[i].Default && l.marks[i] == "" }

func (l *list) drawNextAction(i int) []string {
	row, page, lead := l.rows[i], render.Page{Width: l.width}, "  "
	label := row.Label
	if i == l.cursor {
		lead, label = focused.Render(pointer)+" ", focused.Render(label)
	}
	if row.Note != "" {
		label += "  " + render.Quiet.Render(row.Note)
	}
	return wrap(page, page.Paragraph(lead, label)+render.Paint(render.Quiet, page.Paragraph("    ", row.Why)))
}

func (l *list) hasCursor() bool { return l.cursor >= 0 && l.cursor < len(l.rows) }

// listBlock shows the rows around the cursor, and says how many are out of view.
func (m *model) listBlock(l *list) block {
	b := block{kind: listKind, focused: l.hasCursor()}
	if l.heading != "" {
		b.kind, b.full = headedListKind, 1
	}
	for i := range l.rows {
		b.full += l.rowHeight(i)
	}
	b.draw = func(height int) (lines []string) {
		from, to := 0, len(l.rows)
		if height < b.full {
			from, to = l.window(height - 1) // the heading, or else the count, takes a line
		}
		for i := from; i < to; i++ {
			drawn, cut := l.drawRow(i)
			lines, m.cursorCut = append(lines, drawn...), m.cursorCut || cut && i == l.cursor
		}
		more := outOfView(from, len(l.rows)-to, "more", "more")
		if l.heading != "" {
			lines, more = slices.Insert(lines, 0, l.drawHeading(more)), ""
		}
		return slices.Concat(lines, []string{more}, make([]string, height))[:height]
	}
	return b
}

func (l *list) drawHeading(outOfView string) string {
	heading := render.Heading.Render(l.heading)
	if long := heading + render.Quiet.Render("  "+l.about) + outOfView; ansi.StringWidth(long) <= l.width {
		return long
	}
	return heading + outOfView
}

// anchor is the row to keep in view: the cursor's, or else the one in use, one that could be, or a failure.
func (l *list) anchor() int {
	if l.hasCursor() {
		return l.cursor
	}
	for _, state := range []flow.State{flow.Plain, flow.Works, flow.NeedsApproval, flow.Fails} {
		if i := slices.IndexFunc(l.rows, func(row flow.Row) bool { return row.InUse || row.State == state }); i >= 0 {
			return i
		}
	}
	return 0
}

func (l *list) window(room int) (from, to int) {
	from = l.anchor()
	to, room = from+1, room-l.rowHeight(from)
	for grew := true; grew; {
		grew = false
		if from > 0 && l.rowHeight(from-1) <= room {
			from, room, grew = from-1, room-l.rowHeight(from-1), true
		}
		if to < len(l.rows) && l.rowHeight(to) <= room {
			to, room, grew = to+1, room-l.rowHeight(to), true
		}
	}
	return from, to
}

func (l *list) drawRow(i int) (lines []string, cut bool) {
	if l.isNextAction(i) {
		return l.drawNextAction(i), false
	}
	row, lead := l.rows[i], "  "
	room := l.width - len(lead) - ansi.StringWidth(l.marks[i])
	label, note, why := clip(row.Label, room, row.IsPath), "", clip(row.Why, room-2, false)
	if row.Note != "" {
		label, note = pad(clip(row.Label, l.column, row.IsPath), l.column), clip(row.Note, room-l.column-2, false)
	}
	cut = strings.TrimRight(label, " ") != row.Label || note != row.Note || why != row.Why
	switch {
	case i == l.cursor:
		lead, label = focused.Render(pointer)+" ", focused.Render(label)
	case row.InUse:
		label = render.Heading.Render(label)
	case row.State == flow.Idle:
		label = render.Quiet.Render(label)
	}
	if row.State == flow.Fails || row.State == flow.NeedsApproval {
		label += "  " + note
	} else if note != "" {
		label += "  " + render.Quiet.Render(note)
	}
	lines = []string{lead + l.marks[i] + label}
	if why != "" {
		lines = append(lines, strings.Repeat(" ", l.width-room+2)+render.Quiet.Render(why))
	}
	return lines, cut
}

// outOfView counts what lies above and below, in the words for one and for several.
func outOfView(above, below int, one, several string) (out string) {
	for i, count := range []int{above, below} {
		arrow := []string{"↑", "↓"}[i]
		if count == 1 {
			out += render.Quiet.Render(fmt.Sprintf("  %s 1 %s", arrow, one))
		} else if count > 1 {
			out += render.Quiet.Render(fmt.Sprintf("  %s %d %s", arrow, count, several))
		}
	}
	return out
}
