package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// Words stand for the marks, which a screen reader skips or misnames.
var (
	stateWords = map[flow.State]string{flow.Works: "works", flow.Fails: "fails", flow.Held: "held back"}
	markWords  = map[string]string{render.MarkGood: "OK:", render.MarkBad: "Problem:", render.MarkWarn: "Warning:", render.MarkNote: "Note:"}
)

func (c *conversation) say(line string) { fmt.Fprintln(c.out, line) }

// write prints rendered text without its colours and marks.
func (c *conversation) write(text string) { fmt.Fprint(c.out, Spoken(text)) }

// Spoken turns rendered text into what a screen reader can say.
func Spoken(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimRight(ansi.Strip(text), "\n")) {
		mark, rest, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
		if word, isMark := markWords[mark]; isMark {
			line = word + " " + rest
		}
		out.WriteString(line)
	}
	return out.String() + "\n"
}

func isNumbered(row flow.Row) bool { return row.Choose != nil || row.Detail != nil }

// numbered lists the rows that a number stands for.
func numbered(screen flow.Screen) []flow.Row {
	return slices.DeleteFunc(screen.Rows(), func(row flow.Row) bool { return !isNumbered(row) })
}

func hasDetails(rows []flow.Row) bool {
	return slices.ContainsFunc(rows, func(row flow.Row) bool { return row.Detail != nil })
}

func (c *conversation) present(screen flow.Screen) {
	if screen.Title != "" {
		c.say(safe(screen.Title))
	}
	number := 0
	for _, section := range screen.Sections {
		if section.Text != nil {
			c.write(section.Text(c.page()))
		}
		if section.Heading != "" {
			c.say(section.Heading + ":")
		}
		for _, row := range section.Rows {
			lead := "  "
			if isNumbered(row) {
				number++
				lead = fmt.Sprintf("  %d. ", number)
			}
			parts := slices.DeleteFunc([]string{row.Label, stateWords[row.State], row.Note, row.Why}, func(part string) bool { return part == "" })
			c.say(lead + safe(strings.Join(parts, "; ")))
		}
	}
	if screen.Refusal != "" {
		c.say(markWords[render.MarkBad] + " " + render.Text(screen.Refusal))
	}
}

// printLog prints the lines of a program's output that are new.
func (c *conversation) printLog(screen flow.Screen) {
	for _, section := range screen.Sections {
		for ; screen.Serial == c.shown && c.logged < len(section.Log); c.logged++ {
			c.say(render.Text(section.Log[c.logged]))
		}
	}
}

func (c *conversation) printNames(picker *flow.Picker, filter string) {
	const most = 20
	names := slices.DeleteFunc(slices.Clone(picker.Matching(filter)), func(name flow.Name) bool { return name.New })
	for _, name := range names[:min(len(names), most)] {
		c.printName(name)
	}
	if len(names) > most {
		c.say(fmt.Sprintf("%d more; add letters after the ? to narrow the list.", len(names)-most))
	} else if len(names) == 0 {
		c.say("No listed name has those letters.")
	}
}

func (c *conversation) printName(name flow.Name) {
	c.say(strings.TrimSuffix("  "+safe(name.Name+"; "+name.Note), "; "))
}
