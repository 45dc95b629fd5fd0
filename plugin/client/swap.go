package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/client/claude"
)

const swapKind = "claude-code-server"

// Swap is a change of Claude Code's entry, as the history keeps it.
type Swap struct {
	Scope  Scope  `json:"scope"`
	Dir    string `json:"dir"`
	Before Entry  `json:"before"`
	After  Entry  `json:"after"`
}

// SwapOf reads a step of the history.
func SwapOf(action safefile.Action) (swap Swap, err error) {
	if action.Kind != swapKind {
		return swap, fmt.Errorf("a step of kind %q cannot be undone by this version", action.Kind)
	}
	err = json.Unmarshal(action.Payload, &swap)
	return swap, err
}

// Undo brings back the earlier entry, unless the entry was changed since.
func (s Swap) Undo(ctx context.Context, h host.Host) error {
	now, err := s.current(h)
	switch {
	case err != nil:
		return err
	case now != nil && !now.equal(s.After) && !now.equal(s.Before):
		return fmt.Errorf("the %s entry of Claude Code was changed since, so it was left alone", serverName)
	}
	if err := s.set(ctx, h, s.Before); err != nil {
		return errors.Join(err, s.set(context.WithoutCancel(ctx), h, now))
	}
	return nil
}

func (s Swap) apply(ctx context.Context, place Place) error {
	store, history := place.history()
	var stranded error
	err := store.Record(history, swapKind, s, func() error {
		if now, err := s.current(place.host); err != nil || !now.equal(s.Before) {
			return errors.Join(err, fmt.Errorf("%s: %w", place.Path, safefile.ErrChanged))
		}
		failure := s.set(ctx, place.host, s.After)
		if failure == nil {
			return nil
		}
		if s.set(context.WithoutCancel(ctx), place.host, s.Before) == nil {
			return fmt.Errorf("%w; the entry is as it was", failure)
		}
		stranded = fmt.Errorf("%w; the earlier entry could not be put back, and 'lcp-configure undo' tries again", failure)
		return nil // an error would drop the step, which holds the only copy
	})
	return errors.Join(err, stranded)
}

func (s Swap) current(h host.Host) (Entry, error) {
	entry, _, err := Place{Client: &claudeCode, Scope: s.Scope, Path: claude.StateFile(h), keeper: claudeState{}, host: h, dir: s.Dir}.read()
	return entry, err
}

// set makes the entry so, and reads it back.
func (s Swap) set(ctx context.Context, h host.Host, wanted Entry) error {
	now, err := s.current(h)
	if err != nil || now.equal(wanted) {
		return err
	}
	cli, found := claude.Find(h)
	if !found {
		return claude.ErrNotFound
	}
	for _, args := range s.commands(now, wanted) {
		if _, err := cli.Run(ctx, s.Dir, args...); err != nil {
			return err
		}
	}
	if now, err = s.current(h); err == nil && !now.equal(wanted) {
		err = fmt.Errorf("claude reported success, but %s does not hold the change", claude.StateFile(h))
	}
	return err
}

// commands removes first, since Claude Code never overwrites an entry.
func (s Swap) commands(from, to Entry) (commands [][]string) {
	if from != nil {
		commands = append(commands, []string{"mcp", "remove", "--scope", string(s.Scope), serverName})
	}
	if to != nil {
		commands = append(commands, []string{"mcp", "add-json", "--scope", string(s.Scope), serverName, string(encode(json.RawMessage(to)))})
	}
	return commands
}
