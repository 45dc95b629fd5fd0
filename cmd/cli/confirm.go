package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"

	"lcp-configure/tui"
)

// canDraw reports whether a stream may be redrawn. If not, questions are asked on plain lines.
func (app *App) canDraw(stream io.Writer) bool {
	fd, is := terminal(stream)
	if !is || app.Host.Getenv("ACCESSIBLE") != "" || app.Host.Getenv("TERM") == "dumb" {
		return false
	}
	width, height, _ := term.GetSize(fd) // a serial line, or a container's terminal, may have no size
	return width > 0 && height > 0
}

// confirm asks a yes-or-no question on stderr. Only a yes is a yes, and Ctrl-C
// is an error. The caller has checked canPrompt.
func (app *App) confirm(ctx context.Context, question string) (bool, error) {
	if !app.canDraw(app.Err) {
		return app.confirmOnOneLine(ctx, question)
	}
	yes, err := tui.Confirm(ctx, question, app.In, app.Err, app.Host.Environ())
	answer := "No"
	if yes {
		answer = "Yes"
	} else if err != nil {
		answer = "Cancelled"
	}
	fmt.Fprintln(app.Err, question, answer)
	return yes, err
}

// huh's own plain mode cannot be cancelled, and prints colour whatever the terminal.
func (app *App) confirmOnOneLine(ctx context.Context, question string) (bool, error) {
	fmt.Fprintf(app.Err, "%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(app.In).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return slices.Contains([]string{"y", "yes"}, answer), nil
	case <-ctx.Done():
		fmt.Fprintln(app.Err)
		return false, ctx.Err()
	}
}
