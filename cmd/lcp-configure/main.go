// Command lcp-configure is a wizard, doctor and launcher for the lcp MCP server.
package main

import (
	"context"
	"lcp-configure/cmd/cli"
	"lcp-configure/config/host"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

func main() {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	app := &cli.App{Host: host.New(host.OS(runtime.GOOS), os.Environ()), In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	os.Exit(app.Run(ctx, os.Args[1:]))
}
