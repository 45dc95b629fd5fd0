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

// list is rows in two columns. Only those in view are styled.
type list struct {
	heading       string
	items         []item
	cursor        int // may lie outside
	anchor        int // stays in view
	width, column int
}

type item struct {
	mark, label, note, why     string
	isPath, inUse, alert, idle bool
}

// candidateColumn lines up the notes of all of a screen's candidates, whichever list they are in.
func candidateColumn(rows []flow.Row, width int) int {
	peers := []item{{label: strings.Repeat(" ", shortestColumn), note: " "}}
	for _, row := range rows {
		if row.IsPath {
			peers = append(peers, item{label: row.Label, note: row.Note})
		}
	}
	return labelColumn(peers, width)
}

// rowList lays a section out. One with a heading takes the candidates' column.
func (m *model) rowList(section flow.Section, cursor, column, width int) *list {
	l := &list{heading: section.Heading, cursor: cursor, column: column, width: width}
	for _, row := range section.Rows {
		l.items = append(l.items, m.item(row))
	}
	if l.anchor = cursor; cursor < 0 || cursor >= len(l.items) {
		l.anchor = mostTelling(section.Rows)
	}
	if section.Heading == "" {
		l.column = labelColumn(l.items, width)
	}
	if slices.ContainsFunc(l.items, func(i item) bool { return i.mark != "" }) {
		for i := range l.items {
			l.items[i].mark = pad(l.items[i].mark, 2)
		}
	}
	l.joinReasons()
	return l
}

// mostTelling is the row to keep in view without a cursor: the one in use, or one that could be, or a failure.
func mostTelling(rows []flow.Row) int {
	if i := slices.IndexFunc(rows, func(row flow.Row) bool { return row.InUse }); i >= 0 {
		return i
	}
	for _, state := range []flow.State{flow.Works, flow.Held, flow.Fails} {
		if i := slices.IndexFunc(rows, func(row flow.Row) bool { return row.State == state }); i >= 0 {
			return i
		}
	}
	return 0
}

func (m *model) item(row flow.Row) item {
	return item{
		mark: m.mark(row.State), label: safe(row.Label), note: safe(row.Note), why: safe(row.Why), isPath: row.IsPath,
		inUse: row.InUse, alert: row.State == flow.Fails || row.State == flow.Held, idle: row.State == flow.Idle,
	}
}

func (m *model) nameList(picker *flow.Picker, width int) *list {
	l := &list{cursor: m.cursor, anchor: m.cursor, width: width}
	isTicked := map[string]bool{}
	for _, name := range picker.Ticked() {
		isTicked[name] = true
	}
	on, off := render.Good.Render("[x]")+" ", "[ ] "
	for _, name := range picker.Matching(m.input.Value()) {
		entry := item{mark: off, label: safe(name.Name), note: safe(name.Note)}
		if isTicked[name.Name] {
			entry.mark = on
		} else if name.New {
			entry.mark = " +  "
		}
		l.items = append(l.items, entry)
	}
	l.column = labelColumn(l.items, width)
	return l
}

// labelColumn gives labels what they need, up to half the width or what the notes leave.
func labelColumn(items []item, width int) int {
	labels, notes := 0, 0
	for _, i := range items {
		if i.note != "" {
			labels, notes = max(labels, ansi.StringWidth(i.label)), max(notes, ansi.StringWidth(i.note))
		}
	}
	const lead = 8 // the pointer, a mark and the gap
	return min(labels, max((width-lead)/2, width-lead-notes))
}

// joinReasons makes a third column of the second lines, if all of them fit.
func (l *list) joinReasons() {
	notes, reasons, lead := 0, 0, 0
	for _, i := range l.items {
		if i.why != "" {
			if ansi.StringWidth(i.label) > l.column && i.note == "" {
				return
			}
			notes, reasons = max(notes, ansi.StringWidth(i.note)), max(reasons, ansi.StringWidth(i.why))
			lead = 2 + ansi.StringWidth(i.mark)
		}
	}
	if lead+l.column+2+notes+2+reasons > l.width {
		return
	}
	for n, i := range l.items {
		if i.why != "" {
			l.items[n].note, l.items[n].why = pad(i.note, notes)+"  "+i.why, ""
		}
	}
}

func (i item) height() int {
	if i.why != "" {
		return 2
	}
	return 1
}

func (l *list) height() int {
	height := 0
	if l.heading != "" {
		height++
	}
	for _, i := range l.items {
		height += i.height()
	}
	return height
}

// draw shows the items around the anchor, and says how many are out of view.
func (l *list) draw(height int) (lines []string, cursorCut bool) {
	from, to := 0, len(l.items)
	if height < l.height() {
		from, to = l.window(height - 1) // the heading, or else the count, takes a line
	}
	for i := from; i < to; i++ {
		drawn, cut := l.drawItem(l.items[i], i == l.cursor)
		lines, cursorCut = append(lines, drawn...), cursorCut || cut && i == l.cursor
	}
	more := outOfView(from, len(l.items)-to, "more", "more")
	switch {
	case l.heading != "":
		lines = slices.Insert(lines, 0, render.Heading.Render(l.heading)+more)
	case more != "":
		lines = append(lines, more)
	}
	return append(lines, make([]string, max(height-len(lines), 0))...)[:height], cursorCut
}

func (l *list) window(room int) (from, to int) {
	from, to = l.anchor, l.anchor+1
	room -= l.items[from].height()
	for grew := true; grew; {
		grew = false
		if from > 0 && l.items[from-1].height() <= room {
			from, room, grew = from-1, room-l.items[from-1].height(), true
		}
		if to < len(l.items) && l.items[to].height() <= room {
			to, room, grew = to+1, room-l.items[to].height(), true
		}
	}
	return from, to
}

// outOfView counts what lies above and below, in the words for one and for several.
func outOfView(above, below int, one, several string) string {
	var out strings.Builder
	tell := func(arrow string, count int) {
		if count == 1 {
			fmt.Fprintf(&out, "  %s 1 %s", arrow, one)
		} else if count > 1 {
			fmt.Fprintf(&out, "  %s %d %s", arrow, count, several)
		}
	}
	tell("↑", above)
	tell("↓", below)
	if out.Len() == 0 {
		return ""
	}
	return render.Quiet.Render(out.String())
}

func (l *list) drawItem(i item, focused bool) (lines []string, cut bool) {
	lead := "  "
	if focused {
		lead = render.Accent.Bold(true).Render(pointer) + " "
	}
	lead += i.mark
	room := l.width - ansi.StringWidth(lead)
	label, note, why := clip(i.label, room, i.isPath), "", clip(i.why, room-2, false)
	if i.note != "" {
		label = pad(clip(i.label, l.column, i.isPath), l.column)
		note = clip(i.note, room-l.column-2, false)
	}
	cut = strings.TrimRight(label, " ") != i.label || note != i.note || why != i.why
	switch {
	case focused:
		label = render.Accent.Bold(true).Render(label)
	case i.inUse:
		label = render.Heading.Render(label)
	case i.idle:
		label = render.Quiet.Render(label)
	}
	switch {
	case note == "":
	case i.alert:
		label += "  " + note
	default:
		label += "  " + render.Quiet.Render(note)
	}
	if lines = []string{lead + label}; why != "" {
		lines = append(lines, strings.Repeat(" ", l.width-room+2)+render.Quiet.Render(why))
	}
	return lines, cut
}
