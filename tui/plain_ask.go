package tui

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/tui/flow"
)

func (c *conversation) ask(screen flow.Screen) {
	switch {
	case screen.Field != nil:
		c.askText(screen)
	case screen.Picker != nil:
		c.askNames(screen)
	default:
		c.askChoice(screen)
	}
}

// commands maps what may be typed to what it does, and words that as a prompt.
func (c *conversation) commands(screen flow.Screen) (commands map[string]func(), prompt string) {
	rows := slices.DeleteFunc(slices.Concat(tagRows(screen)...), func(row tagged) bool { return !hasTag(row) })
	commands, opening := map[string]func(){}, "Type "
	var offers []string
	if len(rows) > 0 {
		offers = append(offers, "a number")
	}
	for _, row := range rows {
		tag := strings.ToLower(row.tag)
		commands[tag], commands["d"+tag] = row.Choose, func() { c.write(describe(c.page(), row.Row)) }
		if row.Key != "" {
			commands[row.Key], commands[shortcuts[row.Key]] = row.Choose, row.Choose
			offers = append(offers, row.Key+" for "+shortcuts[row.Key])
		}
		if row.Default && !screen.Consent {
			commands[""], opening = row.Choose, "Press Enter for "+row.tag+", or type "
		}
	}
	if i := slices.IndexFunc(rows, func(row tagged) bool { return row.Detail != nil }); i >= 0 {
		example := rows[i].tag
		if rows[i].Choose != nil { // its tag alone would choose it
			example = "d" + example
		}
		offers = append(offers, example+" and so on for details")
	}
	offer := func(key, meaning string, do func()) {
		if do != nil {
			commands[key], offers = do, append(offers, key+" to "+meaning)
		}
	}
	offer("r", "probe again", screen.Retry)
	offer("b", "go back", screen.Back)
	offer("q", "quit", c.wizard.Quit)
	return commands, opening + strings.Join(offers, ", ")
}

func (c *conversation) askChoice(screen flow.Screen) {
	commands, question := c.commands(screen)
	for {
		line, answered := c.prompt(screen, question)
		if !answered {
			return
		}
		line = strings.ToLower(strings.ReplaceAll(line, " ", ""))
		switch do, details := commands[line], commands["d"+line]; {
		case do != nil && strings.HasPrefix(line, "d"):
			do()
		case do != nil:
			do()
			return
		case details != nil: // a row that cannot be chosen says why
			details()
		case line == "":
			c.say("This question has no default.")
		default:
			c.say("That is not one of the choices.")
		}
	}
}

// textCommands are set apart by a colon where any word could be the answer.
const textCommands = ":b to go back, :q to quit"

func (c *conversation) obeyed(screen flow.Screen, line string) bool {
	switch line {
	case ":b":
		screen.Back()
	case ":q":
		c.wizard.Quit()
	default:
		return false
	}
	return true
}

func (c *conversation) askText(screen flow.Screen) {
	field := screen.Field
	question := "Type the answer, "
	switch {
	case field.Value != "":
		question = "Press Enter to keep " + safe(field.Value) + ", or type another, - for none, "
	case field.Optional:
		question = "Press Enter for " + field.Placeholder + ", or type the answer, "
	case field.Complete != nil:
		question = "Type the path, or its beginning and ? to list how it may go on, "
	}
	line, answered := c.prompt(screen, question+textCommands)
	switch {
	case !answered || c.obeyed(screen, line):
	case field.Complete != nil && strings.HasSuffix(line, "?"):
		found := field.Complete(strings.TrimSuffix(line, "?"))
		c.say(fmt.Sprintf("%d found: %s", len(found), safe(strings.Join(found, ", "))))
		c.askText(screen)
	case line == "":
		field.Submit(field.Value)
	case line == "-":
		field.Submit("")
	default:
		field.Submit(line)
	}
}

func (c *conversation) askNames(screen flow.Screen) {
	picker := screen.Picker
	c.printNames(picker, "")
	for {
		c.say(safe(ticked(picker)))
		line, answered := c.prompt(screen, "Press Enter to go on, or type names to tick or untick them, ? and any letters to list names, "+textCommands)
		filter, listing := strings.CutPrefix(line, "?")
		switch {
		case !answered || c.obeyed(screen, line):
			return
		case line == "":
			picker.Submit(picker.Ticked())
			return
		case listing:
			c.printNames(picker, filter)
		default:
			for _, name := range picker.Meant(line) {
				picker.Toggle(name)
				c.printName(picker, picker.Matching(name)[0])
			}
		}
	}
}
