package tui

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// conversation is the line-by-line front end. It never moves the cursor, redraws
// or colours, and the end of its input cancels: it is never taken for a default.
type conversation struct {
	ctx    context.Context
	wizard *flow.Wizard
	in     *bufio.Reader
	out    io.Writer

	// A line is read only when one is wanted, so none is taken from what runs next.
	pending chan string
	over    bool
	shown   int // the serial of the screen whose heading was printed last
	logged  int
}

func converse(ctx context.Context, wizard *flow.Wizard, in io.Reader, out io.Writer) {
	c := &conversation{ctx: ctx, wizard: wizard, in: bufio.NewReader(in), out: out}
	c.say("lcp-configure, for " + safe(c.page().Path(c.page().Dir)))
	for !c.over && !wizard.Done() {
		if screen, settled := c.await(); settled {
			c.present(screen)
			c.ask(screen)
		}
	}
	c.say("")
}

func (c *conversation) page() render.Page { return c.wizard.Page(0) }

// await lets a screen fill in, unless the person would rather not wait.
func (c *conversation) await() (screen flow.Screen, settled bool) {
	c.wizard.Refresh()
	announced := false
	for screen = c.wizard.Screen(); ; screen = c.wizard.Screen() {
		if screen.Serial != c.shown {
			c.shown, c.logged, announced = screen.Serial, 0, false
			c.say(fmt.Sprintf("\nStep %d of %d: %s", screen.Step, flow.Steps, screen.Step))
		}
		if screen.Busy != "" && !announced {
			c.say(screen.Busy + ". Press Enter to stop waiting.")
			announced = true
		}
		if c.printLog(screen); screen.Busy == "" {
			return screen, true
		}
		line, answered := c.listen()
		if line == "q" {
			c.wizard.Quit()
		}
		if answered || c.over {
			return screen, !c.over && !c.wizard.Done()
		}
	}
}

// listen waits for a line, or for news, which it takes in.
func (c *conversation) listen() (line string, answered bool) {
	if c.pending == nil {
		c.pending = make(chan string, 1)
		go func(lines chan<- string) {
			if line, err := c.in.ReadString('\n'); err == nil {
				lines <- strings.TrimSpace(line)
			}
			close(lines)
		}(c.pending)
	}
	select {
	case line, answered = <-c.pending:
		c.pending, c.over = nil, !answered
	case <-c.wizard.Changed():
		c.wizard.Refresh()
	case <-c.ctx.Done():
		c.over = true
	}
	return line, answered
}

// prompt reads an answer to a screen. There is none if the screen has moved on meanwhile.
func (c *conversation) prompt(screen flow.Screen, question string) (line string, answered bool) {
	fmt.Fprint(c.out, question+": ")
	for !c.over {
		if line, answered = c.listen(); answered {
			return line, true
		}
		now := c.wizard.Screen()
		if c.printLog(now); now.Serial != screen.Serial || now.Busy != screen.Busy {
			c.say("")
			break
		}
	}
	return "", false
}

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

func (c *conversation) askChoice(screen flow.Screen) {
	rows := numbered(screen)
	question, commands := "Type", map[string]func(){"q": c.wizard.Quit}
	if len(rows) > 0 {
		question += " a number,"
	}
	for i, row := range rows {
		details := func() { c.write(describe(c.page(), row)) }
		commands[strconv.Itoa(i+1)], commands["d"+strconv.Itoa(i+1)] = row.Choose, details
		if row.Key != "" {
			commands[row.Key], commands[shortcuts[row.Key]] = row.Choose, row.Choose
		}
		if row.Default && !screen.Consent {
			commands[""] = row.Choose
			question = fmt.Sprintf("Press Enter for %d, or type a number,", i+1)
		}
	}
	if hasDetails(rows) {
		question += " d and a number for details,"
	}
	if commands["r"] = screen.Retry; screen.Retry != nil {
		question += " r to probe again,"
	}
	if commands["b"] = screen.Back; screen.Back != nil {
		question += " b to go back,"
	}
	for {
		line, answered := c.prompt(screen, question+" q to quit")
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
			for name := range strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")) {
				picker.Toggle(name)
				c.printName(picker.Matching(name)[0])
			}
		}
	}
}
