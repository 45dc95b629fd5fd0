// Command lcp-configure is a wizard, doctor and launcher for the lcp MCP server.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"lcp-configure/cmd/cli"
	"lcp-configure/config/host"
	"lcp-configure/plugin/self"
)

func main() {
	ctx, args := context.Background(), os.Args[1:]
	// A hook has nothing to wind up, and runs before every write: catching signals would add a quarter to its time.
	if len(args) == 0 || args[0] != "hook" {
		ctx, _ = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	}
	machine := self.WithoutRunnerPath(host.New(host.OS(runtime.GOOS), os.Environ()))
	app := &cli.App{Host: machine, In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	os.Exit(app.Run(ctx, args))
}
