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
	"lcp-configure/plugin/client/claude"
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
		return dir, usageErrorf("%s names %s, which is not a folder", source, named)
	}
	return dir, nil
}

// survey discovers the project.
func (app *App) survey() (*probe.Survey, error) {
	dir, err := app.projectDir()
	if err != nil {
		return nil, err
	}
	return app.look(dir), nil
}

// look is how every command but serve sees a folder, so that they agree.
func (app *App) look(dir string) *probe.Survey {
	h := app.Host
	// Fixes are written for the folder in PWD, which only POSIX shells keep up to date.
	if working, err := os.Getwd(); err == nil {
		h = h.With("PWD", working)
	}
	return claude.Look(h, dir)
}

// survey for serve takes only the options that it is passed: any client may have started it.
func (o serveOptions) survey() (*probe.Survey, error) {
	dir, err := o.projectDir()
	if err != nil {
		return nil, err
	}
	return probe.Look(o.Host, dir), nil
}
