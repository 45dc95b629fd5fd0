package doctor

import (
	"cmp"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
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
	// Fix is nil if there is nothing to do.
	Fix Fix `json:"-"`
	// FixLine is Fix as one line to paste into a shell. Checks leave it to Finalize.
	FixLine string `json:"fix"`
	// Evidence is what was seen: a line of a file, a command, the end of its stderr.
	Evidence []string `json:"evidence,omitempty"`
	// Key is the setting at fault, if one is.
	Key   config.Key `json:"key,omitempty"`
	Topic Topic      `json:"-"`
}

// Found makes a finding of this kind.
func (k Kind) Found(message string, fix Fix, evidence ...string) Finding {
	return Finding{Code: k.Code, Severity: k.Severity, Topic: k.Topic, Message: message, Fix: fix, Evidence: evidence}
}

// on names the setting at fault.
func (f Finding) on(key config.Key) Finding {
	f.Key = key
	return f
}

// with replaces the fix.
func (f Finding) with(fix Fix) Finding {
	f.Fix = fix
	return f
}

// under replaces the usual topic.
func (f Finding) under(topic Topic) Finding {
	f.Topic = topic
	return f
}

func (f Finding) isError() bool { return f.Severity == Error }

// as replaces the usual severity.
func (f Finding) as(severity Severity) Finding {
	f.Severity = severity
	return f
}

func (f Finding) followsFrom(causes []Finding) bool {
	return slices.ContainsFunc(causes, func(cause Finding) bool { return slices.Contains(catalogue[cause.Code].Silences, f.Code) })
}

// printable makes the fix's line, masks the secrets of URLs, and keeps the message
// and each line of evidence on one printable line, whatever a path or a program's output holds.
func (f Finding) printable(survey *probe.Survey) Finding {
	f.FixLine = Line(survey, f.Fix)
	f.Message, f.Evidence = safetext.Line(safetext.Mask(f.Message)), slices.Clone(f.Evidence)
	for i, line := range f.Evidence {
		f.Evidence[i] = safetext.Line(safetext.Mask(line))
	}
	return f
}

// Finalize makes findings ready to show: each cause once, without its consequences, the most severe first.
func Finalize(survey *probe.Survey, found []Finding, verbose bool) []Finding {
	kept := []Finding{}
	for _, f := range found {
		f = f.printable(survey)
		follows := f.followsFrom(found)
		repeats := slices.ContainsFunc(kept, func(other Finding) bool { return other.Code == f.Code && other.Message == f.Message })
		if !follows && !repeats && (verbose || f.Severity != Info || !catalogue[f.Code].Detail) {
			kept = append(kept, f)
		}
	}
	order := []Severity{Error, Warning, Info}
	slices.SortStableFunc(kept, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity)), cmp.Compare(a.Topic, b.Topic))
	})
	return kept
}
