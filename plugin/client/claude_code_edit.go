package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/client/claude"
)

// claudeState is the format of the file that Claude Code rewrites while it runs.
// It is only read here; "claude mcp" changes it.
type claudeState struct{}

func (claudeState) entry(p Place, file []byte) (Entry, error) {
	// Claude Code would set a broken file aside and start a new one.
	if !json.Valid(file) {
		doc, err := parseJSON(p.Path, file)
		if err == nil {
			err = claudeJSON.unsupported(p, doc)
		}
		if err != nil {
			return nil, err
		}
	}
	return claude.ServerEntry(file, p.dir, claude.Scope(p.Scope)), nil
}

func (claudeState) change(p Place, step safefile.Step) (change entryChange, found bool) {
	if step.Action == nil {
		return change, false
	}
	edit, err := ClaudeEditOf(*step.Action)
	if err != nil || edit.Scope != p.Scope || !samePath(cmp.Or(edit.StateFile, p.Path), p.Path) {
		return change, false
	}
	p.dir = edit.Dir
	return entryChange{Step: step, before: edit.Before, after: edit.After, folder: cmp.Or(step.Folder, p.folder())}, true
}

func (claudeState) prepare(plan *Plan) error {
	if plan.Before.equal(plan.After) {
		return nil
	}
	if _, found := claude.Find(plan.host); !found {
		return claude.ErrNotFound
	}
	edit := ClaudeEdit{Scope: plan.Scope, Dir: plan.dir, StateFile: plan.Path, Before: plan.Before, After: plan.After}
	shown := plan.After
	if plan.removing && shown != nil { // it may hold secrets
		shown = Entry(`"the entry above"`)
	}
	for _, args := range edit.commands(plan.Before, shown) {
		plan.Commands = append(plan.Commands, append([]string{"claude"}, args...))
	}
	plan.apply = func(ctx context.Context) error { return edit.apply(ctx, plan) }
	return nil
}

const claudeEditKind = "claude-code-server"

// ClaudeEdit is a change of Claude Code's entry, as the history keeps it.
type ClaudeEdit struct {
	Scope  Scope  `json:"scope"`
	Dir    string `json:"dir"`
	Before Entry  `json:"before"`
	After  Entry  `json:"after"`
	// StateFile tells the profiles of CLAUDE_CONFIG_DIR apart. It may be empty.
	StateFile string `json:"state_file,omitempty"`
}

// ClaudeEditOf reads a step of the history.
func ClaudeEditOf(action safefile.Action) (edit ClaudeEdit, err error) {
	if action.Kind != claudeEditKind {
		return edit, fmt.Errorf("a step of kind %q cannot be undone by this version", action.Kind)
	}
	err = json.Unmarshal(action.Payload, &edit)
	return edit, err
}

// Undo brings back the earlier entry, unless the entry was changed since.
func (e ClaudeEdit) Undo(ctx context.Context, h host.Host) error {
	now, err := e.current(h)
	switch {
	case err != nil:
		return err
	case now != nil && !now.equal(e.After) && !now.equal(e.Before):
		return fmt.Errorf("the %s entry of Claude Code was changed since, so it was left alone", serverName)
	}
	if err := e.set(ctx, h, e.Before); err != nil {
		return errors.Join(err, e.set(context.WithoutCancel(ctx), h, now))
	}
	return nil
}

func (e ClaudeEdit) apply(ctx context.Context, plan *Plan) error {
	store, project := plan.store()
	return store.Record(project, claudeEditKind, e, func() error {
		if now, err := e.current(plan.host); err != nil || !now.equal(e.Before) {
			return errors.Join(err, fmt.Errorf("%s: %w", plan.Path, safefile.ErrChanged))
		}
		failure := e.set(ctx, plan.host, e.After)
		if failure == nil {
			return nil
		}
		if e.set(context.WithoutCancel(ctx), plan.host, e.Before) == nil {
			return fmt.Errorf("%w; the entry is as it was", failure)
		}
		return fmt.Errorf("%w; %w, and %s tries again", failure, safefile.ErrIncomplete, plan.commandLine("undo"))
	})
}

func (e ClaudeEdit) current(h host.Host) (Entry, error) {
	place := Place{Client: &claudeCode, Scope: e.Scope, Path: claude.StateFile(h), format: claudeState{}, host: h, dir: e.Dir}
	entry, _, err := place.read()
	return entry, err
}

// set writes the entry through claude, and reads it back.
func (e ClaudeEdit) set(ctx context.Context, h host.Host, wanted Entry) error {
	now, err := e.current(h)
	if err != nil || now.equal(wanted) {
		return err
	}
	cli, found := claude.Find(h)
	if !found {
		return claude.ErrNotFound
	}
	for _, args := range e.commands(now, wanted) {
		if _, err := cli.Run(ctx, e.Dir, args...); err != nil {
			return err
		}
	}
	now, err = e.current(h)
	if err == nil && !now.equal(wanted) {
		err = fmt.Errorf("claude reported success, but %s does not hold the change", claude.StateFile(h))
	}
	return err
}

// commands removes first, since Claude Code never overwrites an entry.
func (e ClaudeEdit) commands(from, to Entry) (commands [][]string) {
	if from != nil {
		commands = append(commands, []string{"mcp", "remove", "--scope", string(e.Scope), serverName})
	}
	if to != nil {
		compact := string(encode(json.RawMessage(to)))
		commands = append(commands, []string{"mcp", "add-json", "--scope", string(e.Scope), serverName, compact})
	}
	return commands
}
