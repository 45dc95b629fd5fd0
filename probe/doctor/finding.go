package doctor

import (
	"cmp"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/safetext"
)

// Severity says what a finding means for the exit code: only an error makes it 1.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Finding is one cause, found.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	// Message is the cause in plain words.
	Message string `json:"message"`
	// Fix is one line to paste into a shell, or empty if there is nothing to do.
	Fix string `json:"fix"`
	// Evidence is what was seen: a line of a file, a command, the end of its stderr.
	Evidence []string `json:"evidence,omitempty"`
	// Key is the setting at fault, if one is.
	Key config.Key `json:"key,omitempty"`
	// Remedy is the fix as data, if it is a change to the config.
	Remedy *Remedy `json:"-"`
	Topic  Topic   `json:"-"`
}

// Found makes a finding of this kind.
func (k Kind) Found(message, fix string, evidence ...string) Finding {
	return Finding{Code: k.Code, Severity: k.Severity, Topic: k.Topic, Message: message, Fix: fix, Evidence: evidence}.masked()
}

// on names the setting at fault.
func (f Finding) on(key config.Key) Finding {
	f.Key = key
	return f
}

// as replaces the usual severity.
func (f Finding) as(severity Severity) Finding {
	f.Severity = severity
	return f
}

func (f Finding) kind() Kind {
	if i := slices.IndexFunc(catalogue, func(k Kind) bool { return k.Code == f.Code }); i >= 0 {
		return catalogue[i]
	}
	return Kind{}
}

func (f Finding) isError() bool { return f.Severity == Error }

func (f Finding) followsFrom(causes []Finding) bool {
	return slices.ContainsFunc(causes, func(cause Finding) bool { return slices.Contains(cause.kind().Silences, f.Code) })
}

// masked hides the secrets of URLs, and keeps the message and each line of evidence
// on one printable line, whatever a path or a program's output holds.
func (f Finding) masked() Finding {
	f.Message, f.Evidence = safetext.Line(safetext.Mask(f.Message)), slices.Clone(f.Evidence)
	for i, line := range f.Evidence {
		f.Evidence[i] = safetext.Line(safetext.Mask(line))
	}
	return f
}

// settle leaves each cause once, without its consequences, the most severe first.
func settle(found []Finding, verbose bool) []Finding {
	settled := []Finding{}
	for _, f := range found {
		f = f.masked()
		follows := f.followsFrom(found)
		repeats := slices.ContainsFunc(settled, func(other Finding) bool { return other.Code == f.Code && other.Message == f.Message })
		if !follows && !repeats && (verbose || f.Severity != Info || !f.kind().Detail) {
			settled = append(settled, f)
		}
	}
	order := []Severity{Error, Warning, Info}
	slices.SortStableFunc(settled, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity)), cmp.Compare(a.Topic, b.Topic))
	})
	return settled
}
