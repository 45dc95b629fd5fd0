package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
)

// Exit codes.
const (
	exitOK        = 0
	exitProblem   = 1
	exitUsage     = 2
	exitCancelled = 130
)

// errReported ends a command that has already said what is wrong.
var errReported = exitError(exitProblem)

// exitError ends a command with a code and no further word.
type exitError int

func (code exitError) Error() string { return fmt.Sprintf("exit status %d", int(code)) }

// usageError is a mistake in the command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// Run runs a command line and returns its exit code.
func (app *App) Run(ctx context.Context, args []string) int {
	if app.runHook(args) {
		return exitOK
	}
	root := app.RootCommand()
	root.SetArgs(args)
	// Cobra's own errors are untyped, and all come before a command starts.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmd.ValidateFlagGroups()
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitOK
	}
	code, message := exitProblem, err.Error()
	var exit exitError
	switch {
	case errors.Is(err, context.Canceled) || ctx.Err() != nil:
		code, message = exitCancelled, "cancelled"
	case errors.As(err, &exit):
		return int(exit)
	case !started || errors.As(err, &usageError{}):
		code = exitUsage
		app.notef("%s\nRun '%s --help' for usage.", strings.TrimSpace(message), cmd.CommandPath())
	default:
		app.notef("%s", message)
	}
	if !app.wroteJSON && hasSwitch(args, "--json") {
		document := failureDocument{Report: doctor.Report{Findings: []doctor.Finding{}}, Error: message}
		if hasSwitch(args, "--non-interactive") {
			document.Changes = []config.Edit{}
		}
		_ = app.printJSON(document)
	}
	return code
}

// hasSwitch reads a command line that may not have parsed.
func hasSwitch(args []string, flag string) bool {
	return slices.Contains(args, flag) || slices.Contains(args, flag+"=true")
}

// failureDocument keeps stdout one JSON document, of doctor's shape, when a command fails early.
type failureDocument struct {
	doctor.Report
	Changes []config.Edit `json:"changes,omitzero"`
	Error   string        `json:"error"`
}
