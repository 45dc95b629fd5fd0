package cli

import (
	"context"
	"errors"
	"fmt"
	"lcp-configure/probe/doctor"
	"slices"
	"strings"

	"github.com/spf13/cobra"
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
	if !app.wroteJSON && (slices.Contains(args, "--json") || slices.Contains(args, "--json=true")) {
		_ = app.printJSON(failureDocument{Report: doctor.Report{Findings: []doctor.Finding{}}, Error: message})
	}
	return code
}

// failureDocument keeps stdout one JSON document, of doctor's shape, when a command fails early.
type failureDocument struct {
	doctor.Report
	Error string `json:"error"`
}
