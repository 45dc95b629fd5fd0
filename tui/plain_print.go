package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

func (c *conversation) say(line string) { fmt.Fprintln(c.out, line) }

// write prints rendered text without its colours and marks.
func (c *conversation) write(text string) { fmt.Fprint(c.out, Spoken(text)) }

// tagged is a row with what to type for it; nothing, if it has no choice or detail.
type tagged struct {
	flow.Row
	tag string
}

// tagRows numbers each section's rows. Those under a heading are candidates, and
// take its initial, so that the choices count from 1 however many were found.
func tagRows(screen flow.Screen) [][]tagged {
	sections, counts := make([][]tagged, len(screen.Sections)), map[string]int{}
	for i, section := range screen.Sections {
		initial := section.Heading[:min(1, len(section.Heading))]
		for _, row := range section.Rows {
			tag := ""
			if row.Choose != nil || row.Detail != nil {
				counts[initial]++
				tag = initial + strconv.Itoa(counts[initial])
			}
			sections[i] = append(sections[i], tagged{row, tag})
		}
	}
	return sections
}

func hasTag(row tagged) bool { return row.tag != "" }

func (c *conversation) present(screen flow.Screen) {
	c.printRoles(screen.Roles)
	if screen.Title != "" {
		c.say(safe(screen.Title))
	}
	rows := tagRows(screen)
	for i, section := range screen.Sections {
		if section.Text != nil {
			c.write(section.Text(c.page()))
		}
		if section.Heading != "" {
			c.say(section.Heading + ":")
		} else if slices.ContainsFunc(rows[i], hasTag) {
			c.say("Choices:")
		}
		for _, row := range rows[i] {
			lead := "  "
			if hasTag(row) {
				lead += row.tag + ". "
			}
			parts := slices.DeleteFunc([]string{row.Label, stateWords[row.State], row.Note, row.Why}, func(part string) bool { return part == "" })
			c.say(lead + safe(strings.Join(parts, "; ")))
		}
	}
	if screen.Refusal != "" {
		c.say(markWords[render.MarkBad] + " " + render.Text(screen.Refusal))
	}
}

// printRoles says the roles once, and again when they change.
func (c *conversation) printRoles(roles []flow.Role) {
	if len(roles) == 0 || slices.Equal(roles, c.roles) {
		return
	}
	c.roles = roles
	for _, role := range roles {
		c.say(role.Name + ": " + safe(role.Value+inBrackets(role.Why)))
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
	const most = 10
	names := slices.DeleteFunc(slices.Clone(picker.Matching(filter)), func(name flow.Name) bool { return name.New })
	for _, name := range names[:min(len(names), most)] {
		c.printName(picker, name)
	}
	if len(names) > most {
		c.say(fmt.Sprintf("%d more; type ? and some letters to narrow the list.", len(names)-most))
	} else if len(names) == 0 && filter != "" {
		c.say("No listed name has those letters.")
	}
}

func (c *conversation) printName(picker *flow.Picker, name flow.Name) {
	state := "not ticked"
	if slices.Contains(picker.Ticked(), name.Name) {
		state = "ticked"
	}
	c.say(strings.TrimSuffix("  "+safe(name.Name+"; "+state+"; "+name.Note), "; "))
}
