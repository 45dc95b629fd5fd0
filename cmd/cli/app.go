// Package cli is the command line: cobra commands, streams and exit codes.
//
// Each command is an options struct, a constructor that binds flags, and a run
// method that never sees cobra.
package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
)

// App is what every command works with.
type App struct {
	Host     host.Host
	In       io.Reader
	Out, Err io.Writer

	projectFlag string
	wroteJSON   bool
}

// projectDir is the absolute project directory.
func (app *App) projectDir() (string, error) {
	named, source := app.Host.NamedProject(app.projectFlag)
	if named == "" {
		return os.Getwd()
	}
	dir, err := filepath.Abs(named)
	if info, statErr := os.Stat(dir); cmp.Or(err, statErr) != nil || !info.IsDir() {
		return dir, usageErrorf("%s names %s, which is not a folder", source, safetext.Line(named))
	}
	return dir, nil
}

// open reads the project for a person in a shell.
func (app *App) open() (*probe.Survey, error) { return app.openOn(app.shell()) }

func (app *App) openOn(h host.Host) (*probe.Survey, error) {
	dir, err := app.projectDir()
	if err != nil {
		return nil, err
	}
	return project.Open(h, dir), nil
}

// shell is the host with PWD set. Fixes are written for that folder, and only POSIX shells keep it up to date.
func (app *App) shell() host.Host {
	h := app.Host.InCallersShell()
	if working, err := os.Getwd(); err == nil {
		return h.With("PWD", working)
	}
	return h
}
