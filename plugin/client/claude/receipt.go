package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

const receiptFormat = 1

// receipt lists what installs have displaced, for uninstall to put back.
type receipt struct {
	Format   int              `json:"format"`
	Disabled []disabledPlugin `json:"disabled,omitempty"`
	// Marketplace is where a marketplace of our name pointed before.
	Marketplace string `json:"marketplace,omitempty"`
}

// disabledPlugin is a plugin that an install disabled, and the folder where claude ran to do so.
type disabledPlugin struct {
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
		return r, fmt.Errorf("%s is damaged, or from a newer lcp-configure; "+
			"upgrade, or move that file away and re-enable other lcp plugins yourself", receiptPath(h))
	}
	return r, nil
}

// displacing makes the step need consent, and record in the receipt what it displaces before it runs.
func (s Step) displacing(h host.Host, why string, record func(*receipt)) Step {
	run := s.Do
	s.Displaces = why
	s.Do = func(ctx context.Context) error {
		r, err := readReceipt(h)
		if err != nil {
			return err
		}
		record(&r)
		data, _ := json.MarshalIndent(r, "", "  ") // strings and numbers always encode
		if err := safefile.WriteAtomic(receiptPath(h), data, 0o600); err != nil {
			return err
		}
		return run(ctx)
	}
	return s
}
