package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

func (u *plainUI) println(line string) { fmt.Fprintln(u.out, line) }

// print writes rendered text without its colours.
func (u *plainUI) print(text string) { u.println(strings.TrimRight(ansi.Strip(text), "\n")) }

var stateWords = map[flow.State]string{flow.Works: "works", flow.Fails: "fails", flow.NeedsApproval: "held back"}

// tagged is a row with what to type for it; nothing, if it has no choice or detail.
type tagged struct {
	flow.Row
	tag string
}

// sections has the options as one more list of rows.
func sections(screen flow.Screen) []flow.Section {
	return append(slices.Clip(screen.Sections), flow.Section{Rows: screen.Options})
}

// tagRows numbers each section's rows. Those under a heading are candidates, and
// take its initial, so that the choices count from 1 however many were found.
func tagRows(screen flow.Screen) [][]tagged {
	rows, counts := make([][]tagged, len(sections(screen))), map[string]int{}
	for i, section := range sections(screen) {
		initial := section.Heading[:min(1, len(section.Heading))]
		for _, row := range section.Rows {
			tag := ""
			if row.Choose != nil || row.Detail != nil {
				counts[initial]++
				tag = initial + strconv.Itoa(counts[initial])
			}
			rows[i] = append(rows[i], tagged{row, tag})
		}
	}
	return rows
}

func hasTag(row tagged) bool { return row.tag != "" }

func (u *plainUI) printScreen(screen flow.Screen) {
	if !screen.RolesYield {
		u.printRoles(screen.Roles)
	}
	if screen.Title != "" && !screen.Live {
		u.println(safe(screen.Title))
	}
	rows := tagRows(screen)
	for i, section := range sections(screen) {
		if section.Text != nil && section.Text(u.page()) != "" {
			u.print(section.Text(u.page()))
		}
		if section.Heading != "" {
			u.println(section.Heading + ":")
		} else if slices.ContainsFunc(rows[i], hasTag) {
			u.println("Choices:")
		}
		for _, row := range rows[i] {
			lead := "  "
			if hasTag(row) {
				lead += row.tag + ". "
			}
			u.println(lead + joinParts(row.Label, stateWords[row.State], row.Note, row.Why))
		}
	}
	if screen.Refusal != "" {
		u.print(refusal(u.page(), screen))
	}
}

// printRoles says the roles once, and again when they change.
func (u *plainUI) printRoles(roles []flow.Role) {
	if len(roles) == 0 || slices.Equal(roles, u.roles) {
		return
	}
	u.roles = roles
	for _, role := range roles {
		u.println(role.Name + ": " + safe(role.Value+inBrackets(role.Why)))
	}
}

// printLog prints the lines of a program's output that are new.
func (u *plainUI) printLog(screen flow.Screen) {
	for _, section := range screen.Sections {
		for ; screen.Serial == u.shown && u.logged < len(section.Log); u.logged++ {
			u.println(render.Text(section.Log[u.logged]))
		}
	}
}

func (u *plainUI) printNames(picker *flow.Picker, filter string) {
	const most = 10
	names := slices.DeleteFunc(slices.Clone(picker.Matching(filter)), func(name flow.Name) bool { return name.New })
	for _, name := range names[:min(len(names), most)] {
		u.printName(picker, name)
	}
	if len(names) > most {
		u.println(fmt.Sprintf("%d more; type ? and some letters to narrow the list.", len(names)-most))
	} else if len(names) == 0 && filter != "" {
		u.println("No listed name has those letters.")
	}
}

func (u *plainUI) printName(picker *flow.Picker, name flow.Name) {
	state := "not ticked"
	if slices.Contains(picker.Ticked(), name.Name) {
		state = "ticked"
	}
	u.println("  " + joinParts(name.Name, state, name.Note))
}

func joinParts(parts ...string) string {
	return safe(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; "))
}
