package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/proc"
)

// Ran is a command that the diagnosis ran. It holds no environment and no output.
type Ran struct {
	Command string  `json:"command"`
	Status  string  `json:"status"`
	Seconds float64 `json:"seconds"`
}

type commandLog struct {
	mu       sync.Mutex
	commands []Ran
}

func (log *commandLog) attach(ctx context.Context, system host.OS) context.Context {
	return proc.WithTrace(ctx, func(run proc.Result) {
		ran := Ran{
			Command: commandLine(system, run.Command.Argv), Status: run.Status,
			Seconds: run.Elapsed.Round(time.Millisecond).Seconds(),
		}
		if run.StartError != nil {
			ran.Status = "not started"
		}
		log.mu.Lock()
		defer log.mu.Unlock()
		log.commands = append(log.commands, ran)
	})
}

// commandLine shows a command without its secrets, or the text of a script given to it.
func commandLine(system host.OS, argv []string) string {
	argv = slices.Clone(argv)
	for i, arg := range argv {
		if argv[i] = safetext.Mask(arg); i > 0 && argv[i-1] == "-c" && strings.Contains(arg, "\n") {
			argv[i] = "..."
		}
	}
	return safetext.Display(system, argv...)
}
