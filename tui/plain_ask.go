package tui

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/tui/flow"
)

func (u *plainUI) ask(screen flow.Screen) {
	switch {
	case screen.Input != nil:
		u.askText(screen)
	case screen.Picker != nil:
		u.askNames(screen)
	default:
		u.askChoice(screen)
	}
}

// choices maps what may be typed to its message, and each tag to its row, and words both as a prompt.
func choices(screen flow.Screen) (commands map[string]flow.Msg, details map[string]flow.Row, prompt string) {
	rows := slices.DeleteFunc(slices.Concat(tagRows(screen)...), func(row tagged) bool { return !hasTag(row) })
	commands, details = map[string]flow.Msg{}, map[string]flow.Row{}
	lead := "Type "
	var offers []string
	if len(rows) > 0 {
		offers = append(offers, "a number")
	}
	for _, row := range rows {
		tag := strings.ToLower(row.tag)
		commands[tag], details[tag] = row.Choose, row.Row
		if row.Key != "" {
			commands[row.Key], commands[shortcutNames[row.Key]] = row.Choose, row.Choose
			offers = append(offers, row.Key+" for "+shortcutNames[row.Key])
		}
		if row.Default && !screen.Consent {
			commands[""], lead = row.Choose, "Press Enter for "+row.tag+", or type "
		}
	}
	if i := slices.IndexFunc(rows, func(row tagged) bool { return row.Detail != nil }); i >= 0 {
		example := rows[i].tag
		if rows[i].Choose != nil { // its tag alone would choose it
			example = "d" + example
		}
		offers = append(offers, example+" and so on for details")
	}
	offer := func(key, meaning string, msg flow.Msg) {
		if msg != nil {
			commands[key], offers = msg, append(offers, key+" to "+meaning)
		}
	}
	offer("r", "probe again", screen.Retry)
	offer("b", "go back", screen.Back)
	offer("q", "quit", flow.Quit{})
	return commands, details, lead + strings.Join(offers, ", ")
}

func (u *plainUI) askChoice(screen flow.Screen) {
	commands, details, question := choices(screen)
	for {
		line, answered := u.prompt(screen, question)
		if !answered {
			return
		}
		line = strings.ToLower(strings.ReplaceAll(line, " ", ""))
		switch row, hasDetail := details[strings.TrimPrefix(line, "d")]; {
		case commands[line] != nil:
			u.wizard.Update(commands[line])
			return
		case hasDetail: // a row that cannot be chosen says why
			u.print(describe(u.page(), row))
		case line == "":
			u.println("This question has no default.")
		default:
			u.println("That is not one of the choices.")
		}
	}
}

// textCommands are set apart by a colon where any word could be the answer.
const textCommands = ":b to go back, :q to quit"

func (u *plainUI) runCommand(screen flow.Screen, line string) bool {
	switch line {
	case ":b":
		u.wizard.Update(screen.Back)
	case ":q":
		u.wizard.Update(flow.Quit{})
	default:
		return false
	}
	return true
}

func (u *plainUI) askText(screen flow.Screen) {
	field := screen.Input
	question := "Type the answer, "
	switch {
	case field.Value != "":
		question = "Press Enter to keep " + safe(field.Value) + ", or type another, - for none, "
	case field.Optional:
		question = "Press Enter for " + field.Placeholder + ", or type the answer, "
	case field.Complete != nil:
		question = "Type the path, or its beginning and ? to list how it may go on, "
	}
	line, answered := u.prompt(screen, question+textCommands)
	switch {
	case !answered || u.runCommand(screen, line):
	case field.Complete != nil && strings.HasSuffix(line, "?"):
		found := field.Complete(strings.TrimSuffix(line, "?"))
		u.println(fmt.Sprintf("%d found: %s", len(found), safe(strings.Join(found, ", "))))
		u.askText(screen)
	case line == "":
		u.wizard.Update(flow.Submit{Text: field.Value})
	case line == "-":
		u.wizard.Update(flow.Submit{})
	default:
		u.wizard.Update(flow.Submit{Text: line})
	}
}

func (u *plainUI) askNames(screen flow.Screen) {
	picker := screen.Picker
	u.printNames(picker, "")
	for {
		u.println(safe(tickedSummary(picker)))
		question := "Press Enter to go on, or type names to tick or untick them, ? and any letters to list names, "
		if picker.HasDeclared() {
			question += flow.KeyDeclared + " for just the declared ones, "
		}
		line, answered := u.prompt(screen, question+textCommands)
		filter, listing := strings.CutPrefix(line, "?")
		switch {
		case !answered || u.runCommand(screen, line):
			return
		case line == "":
			u.wizard.Update(flow.Submit{})
			return
		case line == flow.KeyDeclared && picker.HasDeclared():
			picker.TickDeclared()
		case listing:
			u.printNames(picker, filter)
		default:
			for _, name := range picker.ImportNames(line) {
				picker.Toggle(name)
				u.printName(picker, picker.Matching(name)[0])
			}
		}
	}
}
