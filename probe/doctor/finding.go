package doctor

import (
	"cmp"
	"lcp-configure/config"
	"slices"
)

// Code names a cause. Scripts rely on it, so it never changes.
type Code string

// Severity says what a finding means for the exit code: only an error makes it 1.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Topic is the part of the set-up that a finding is about. Findings are reported
// in this order, and the wizard opens on the step of a finding's topic.
type Topic int

// The topics.
const (
	TopicConfig Topic = iota
	TopicLauncher
	TopicScan
	TopicLibraries // expose, preload and --library
	TopicRegistry
	TopicClient
)

// Kind is an entry in the catalogue of causes.
type Kind struct {
	Code     Code
	Severity Severity // the usual one
	Topic    Topic
	// Meaning is one sentence for the troubleshooting page.
	Meaning string
	// Silences are the causes that merely follow from this one.
	Silences []Code
}

var catalogue []Kind

// Define adds a cause to the catalogue. A check defines its own, in package variables.
func Define(kind Kind) Kind {
	catalogue = append(catalogue, kind)
	return kind
}

// Catalogue lists every cause, by topic and code.
func Catalogue() []Kind {
	return slices.SortedFunc(slices.Values(catalogue), func(a, b Kind) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Code, b.Code))
	})
}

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
	return Finding{Code: k.Code, Severity: k.Severity, Topic: k.Topic, Message: message, Fix: fix, Evidence: evidence}
}
