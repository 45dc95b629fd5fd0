package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// A Step is one part of an install or an uninstall. Making it changes nothing.
type Step struct {
	What string
	// Args are claude's, if the step is one of its commands.
	Args []string
	// Displaces says why the step needs consent, if it changes what someone else set up.
	Displaces string
	Do        func(ctx context.Context) error
}

func (c CLI) step(dir, what string, args ...string) Step {
	args = append([]string{"plugin"}, args...)
	return Step{What: what, Args: args, Do: func(ctx context.Context) error {
		_, err := c.Run(ctx, dir, args...)
		return err
	}}
}

const receiptFormat = 1

// receipt lists what installs have displaced, for uninstall to put back.
type receipt struct {
	Format   int         `json:"format"`
	Disabled []displaced `json:"disabled,omitempty"`
	// Marketplace is where a marketplace of our name pointed before.
	Marketplace string `json:"marketplace,omitempty"`
}

// displaced is a plugin that was disabled in a scope, from a folder.
type displaced struct {
	ID    string `json:"id"`
	Scope Scope  `json:"scope"`
	Dir   string `json:"dir"`
}

func receiptPath(h host.Host) string { return filepath.Join(h.DataDir(), "plugin-receipt.json") }

func readReceipt(h host.Host) (receipt, error) {
	r := receipt{Format: receiptFormat}
	data, err := safefile.Read(receiptPath(h), MaxStateFile)
	if safefile.Absent(err) {
		return r, nil
	}
	if err != nil || json.Unmarshal(data, &r) != nil || r.Format != receiptFormat {
		return r, fmt.Errorf("%s is damaged, or from a newer lcp-configure; upgrade, or move that file away and re-enable other lcp plugins yourself", receiptPath(h))
	}
	return r, nil
}

// displacing makes a step ask for consent, and leave a note in the receipt before it acts.
func (s Step) displacing(h host.Host, why string, note func(*receipt)) Step {
	act := s.Do
	s.Displaces, s.Do = why, func(ctx context.Context) error {
		r, err := readReceipt(h)
		if err != nil {
			return err
		}
		note(&r)
		data, _ := json.MarshalIndent(r, "", "  ") // text and numbers always encode
		if err := safefile.WriteAtomic(receiptPath(h), data, 0o600); err != nil {
			return err
		}
		return act(ctx)
	}
	return s
}
