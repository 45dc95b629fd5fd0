package repair

import (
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
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/proc"
)

const (
	installTimeout = 15 * time.Minute
	// installGrace lets a cancelled installer clean up.
	installGrace = 2 * time.Second
)

// NeedsInstall reports whether only an install of lcp stands between this
// outcome and a server: there is none, or it is damaged or too old.
func NeedsInstall(outcome probe.Outcome) bool {
	return outcome.Plan == nil && outcome.ConfigProblem == nil && outcome.ScanFailure == nil
}

var installFailed = doctor.Define(doctor.Kind{
	Code: "install-failed", Severity: doctor.Error, Topic: doctor.TopicLauncher,
	Meaning:  "`--install` could not install lcp. The installer's own output is on stderr.",
	Silences: []doctor.Code{"lcp-not-found", "lcp-would-download"},
})

// InstallFailed is the finding for an install that did not succeed. Its fix tries again.
func InstallFailed(h host.Host, install doctor.Install, err error) doctor.Finding {
	return installFailed.Found(fmt.Sprintf("lcp was not installed: %v", err), install.Line(h.OS))
}

// Install runs an install's commands in order, and copies their output as it
// comes, a whole line to each write, masked and printable.
func Install(ctx context.Context, h host.Host, install doctor.Install, output io.Writer) error {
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
	for _, argv := range install.Commands {
		line := safetext.Command(h.OS, argv...)
		if !filepath.IsAbs(argv[0]) {
			program, found := h.LookPath(argv[0])
			if !found {
				return fmt.Errorf("%s is not on PATH", argv[0])
			}
			argv = append([]string{program}, argv[1:]...)
		}
		stdout, stderr := safetext.NewLineWriter(emit), safetext.NewLineWriter(emit)
		fmt.Fprintln(stdout, "$", line)
		run := proc.Run(ctx, proc.Command{Argv: argv, Env: h.Environ(), Dir: dir},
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
