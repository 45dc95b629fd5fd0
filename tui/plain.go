package tui

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// A wait shorter than this goes unmentioned, and what is typed during it answers the question that follows.
const briefWait = time.Second

// conversation is the line-by-line front end. It never moves the cursor, redraws
// or colours, and the end of its input cancels: it is never taken for a default.
type conversation struct {
	ctx    context.Context
	wizard *flow.Wizard
	in     *bufio.Reader
	out    io.Writer
	brief  time.Duration

	// A line is read only when one is wanted, so none is taken from what runs next.
	pending chan string
	over    bool
	step    flow.Step
	roles   []flow.Role // as last said
	shown   int         // the serial of the screen being printed
	logged  int         // the lines of its log that have been
}

func converse(ctx context.Context, wizard *flow.Wizard, in io.Reader, out io.Writer, brief time.Duration) {
	c := &conversation{ctx: ctx, wizard: wizard, in: bufio.NewReader(in), out: out, brief: brief}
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
	announced, overdue := false, time.After(c.brief)
	for screen = c.wizard.Screen(); ; screen = c.wizard.Screen() {
		if screen.Serial != c.shown {
			c.shown, c.logged, announced, overdue = screen.Serial, 0, false, time.After(c.brief)
			if c.say(""); screen.Step != c.step {
				c.step = screen.Step
				c.say(fmt.Sprintf("Step %d of %d: %s", screen.Step, flow.Steps, screen.Step))
			}
		}
		if c.printLog(screen); screen.Busy == "" {
			return screen, true
		}
		if !announced {
			select {
			case <-overdue:
				c.say(screen.Busy + ". Press Enter to stop waiting.")
				announced = true
			case <-c.wizard.Changed():
				c.wizard.Refresh()
			case <-c.ctx.Done():
				c.over = true
				return screen, false
			}
			continue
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
