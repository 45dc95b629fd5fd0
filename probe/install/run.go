package install

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/config/shell"
	"lcp-configure/probe"
	"lcp-configure/probe/proc"
)

const (
	installTimeout = 15 * time.Minute
	// installGrace lets a cancelled installer clean up.
	installGrace = 2 * time.Second
)

// shellFunctions name the variable with the program behind a command that is often only a shell function.
var shellFunctions = map[string]string{"conda": "CONDA_EXE", "micromamba": "MAMBA_EXE"}

func findProgram(h host.Host, name string) (path string, found bool) {
	if path, found := h.LookPath(name); found {
		return path, true
	}
	path = h.Getenv(shellFunctions[name])
	return path, filepath.IsAbs(path) && host.Exists(path)
}

// MissingProgram is the first program of a script that is not installed, if there is one.
func MissingProgram(h host.Host, script shell.Script) string {
	for _, command := range script {
		if name := command.Argv[0]; !filepath.IsAbs(name) {
			if _, found := findProgram(h, name); !found {
				return name
			}
		}
	}
	return ""
}

// Run runs an installer's or a manager's commands in order, and copies their output as it
// comes, a whole line to each write, masked and printable.
func Run(ctx context.Context, h host.Host, script shell.Script, output io.Writer) error {
	// In the project, "python -m pip" would import its files, and uv would obey its settings.
	dir, err := os.MkdirTemp("", "lcp-install")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var mu sync.Mutex // stdout and stderr share the output
	emit := func(line string) {
		mu.Lock()
		defer mu.Unlock()
		if text := strings.TrimRight(line, "\r\n"); text != "" {
			fmt.Fprintln(output, safetext.Printable(text))
		}
	}
	for _, command := range script {
		argv, line := command.Argv, shell.Script{command}.Line(h.OS)
		if !filepath.IsAbs(argv[0]) {
			program, found := findProgram(h, argv[0])
			if !found {
				return fmt.Errorf("%s is not on PATH", argv[0])
			}
			argv = append([]string{program}, argv[1:]...)
		}
		stdout, stderr := safetext.NewLineWriter(emit), safetext.NewLineWriter(emit)
		fmt.Fprintln(stdout, "$", line)
		run := proc.Run(ctx, proc.Command{Argv: argv, Env: command.Environ(h), Dir: cmp.Or(command.Dir, dir)},
			proc.Options{Timeout: installTimeout, Grace: installGrace, MaxOutput: 16 << 20, Stdout: stdout, Stderr: stderr})
		stdout.Flush()
		stderr.Flush()
		if err := ctx.Err(); err != nil {
			return err
		}
		if !run.OK() {
			return fmt.Errorf("%s failed: %w", line, probe.Explain(run))
		}
	}
	return nil
}
