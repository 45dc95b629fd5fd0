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

// plainUI is the line-by-line front end. It never moves the cursor, redraws
// or colours, and the end of its input cancels: it is never taken for a default.
type plainUI struct {
	ctx       context.Context
	wizard    *flow.Wizard
	in        *bufio.Reader
	out       io.Writer
	briefWait time.Duration

	// A line is read only when one is wanted, so none is taken from what runs next.
	pending chan string
	ended   bool // by the end of the input, or by the context
	phase   flow.Phase
	roles   []flow.Role // as last printed
	shown   int         // the serial of the screen being printed
	logged  int         // how many lines of its log are printed
}

func runPlain(ctx context.Context, wizard *flow.Wizard, in io.Reader, out io.Writer, brief time.Duration) {
	u := &plainUI{ctx: ctx, wizard: wizard, in: bufio.NewReader(in), out: out, briefWait: brief}
	u.println("lcp-configure, for " + safe(u.page().Path(u.page().Dir)))
	for !u.ended && !wizard.Done() {
		if screen, settled := u.await(); settled {
			u.printScreen(screen)
			u.ask(screen)
		}
	}
	u.println("")
}

func (u *plainUI) page() render.Page {
	page := u.wizard.Page(0)
	page.Spoken = true
	return page
}

// await lets a screen fill in, unless the person would rather not wait.
func (u *plainUI) await() (screen flow.Screen, settled bool) {
	u.wizard.Refresh()
	announced, longWait := false, time.After(u.briefWait)
	for screen = u.wizard.Screen(); ; screen = u.wizard.Screen() {
		if screen.Serial != u.shown {
			u.shown, u.logged, announced, longWait = screen.Serial, 0, false, time.After(u.briefWait)
			u.println("")
			if screen.Numbered && screen.Phase != u.phase {
				u.phase = screen.Phase
				u.println(fmt.Sprintf("Step %d of %d: %s", screen.Phase, flow.Phases, screen.Phase))
			}
		}
		u.printLog(screen)
		if screen.Busy == "" {
			return screen, true
		}
		if screen.Live { // its output shows that it is at work, and a stray Enter must not hold it up
			longWait = nil
		}
		if !announced {
			select {
			case <-longWait:
				u.println(screen.Busy + ". Press Enter to stop waiting.")
				announced = true
			case <-u.wizard.Changed():
				u.wizard.Refresh()
			case <-u.ctx.Done():
				u.ended = true
				return screen, false
			}
			continue
		}
		line, answered := u.readLine()
		if line == "q" {
			u.wizard.Update(flow.Quit{})
		}
		if answered || u.ended {
			return screen, !u.ended && !u.wizard.Done()
		}
	}
}

// readLine waits for a line, or for a change in the wizard.
func (u *plainUI) readLine() (line string, answered bool) {
	if u.pending == nil {
		u.pending = make(chan string, 1)
		go func(lines chan<- string) {
			if line, err := u.in.ReadString('\n'); err == nil {
				lines <- strings.TrimSpace(line)
			}
			close(lines)
		}(u.pending)
	}
	select {
	case line, answered = <-u.pending:
		u.pending, u.ended = nil, !answered
	case <-u.wizard.Changed():
		u.wizard.Refresh()
	case <-u.ctx.Done():
		u.ended = true
	}
	return line, answered
}

// prompt reads an answer to a screen. There is none if the screen has moved on meanwhile.
func (u *plainUI) prompt(screen flow.Screen, question string) (line string, answered bool) {
	fmt.Fprint(u.out, question+": ")
	for !u.ended {
		if line, answered = u.readLine(); answered {
			return line, true
		}
		now := u.wizard.Screen()
		u.printLog(now)
		if now.Serial != screen.Serial || now.Busy != screen.Busy {
			u.println("")
			break
		}
	}
	return "", false
}
