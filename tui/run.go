// Package tui puts the wizard of package flow before a person: on a full screen,
// or line by line for screen readers and plain terminals.
package tui

import (
	"context"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"

	"lcp-configure/tui/flow"
)

const (
	framesPerSecond = 120                   // a key shows at the next frame
	firstFrame      = 20 * time.Millisecond // a little more than Bubble Tea takes to paint
)

// Options say what to configure, and on which terminal.
type Options struct {
	flow.Options
	In         io.Reader
	Out        io.Writer
	Accessible bool
}

// Run runs the wizard to its end, or the context's. By the time that it returns,
// the terminal is as it was and no probe is running.
func Run(ctx context.Context, options Options) (flow.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !options.Accessible {
		options.StartDelay = firstFrame
	}
	wizard := flow.Start(ctx, options.Options)
	var err error
	if options.Accessible {
		runPlain(ctx, wizard, options.In, options.Out, briefWait)
	} else {
		settings := append(onTerminal(options.In, options.Out, options.Host.Environ()), tea.WithContext(ctx), tea.WithFPS(framesPerSecond))
		_, err = tea.NewProgram(newModel(ctx, wizard), settings...).Run()
	}
	if ctx.Err() != nil {
		err = nil
	}
	return wizard.Close(), err
}
