package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"
)

// confirm asks a yes-or-no question on one plain line, which suits screen
// readers too. Only a yes is a yes. The caller has checked canPrompt.
func (app *App) confirm(ctx context.Context, question string) (bool, error) {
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
