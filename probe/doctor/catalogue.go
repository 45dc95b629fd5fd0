package doctor

import (
	"cmp"
	"slices"
)

// Code names a cause. Scripts rely on it, so it never changes.
type Code string

// Topic is the part of the set-up that a finding is about. Findings of one severity
// are reported in this order, and the wizard opens on the step of a finding's topic.
type Topic int

// The topics.
const (
	TopicConfig Topic = iota
	TopicScan         // ahead of the launcher, which is often installed into it
	TopicLauncher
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
	// Detail keeps an info finding out of all but a verbose report.
	Detail bool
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

// define is Define for short. The consequences are the causes that this one silences.
func (t Topic) define(code Code, severity Severity, meaning string, consequences ...Kind) Kind {
	kind := Kind{Code: code, Severity: severity, Topic: t, Meaning: meaning}
	for _, consequence := range consequences {
		kind.Silences = append(kind.Silences, consequence.Code)
	}
	return Define(kind)
}

// launcherKind is a warning while another launcher works, and an error when none does.
func launcherKind(code Code, meaning string) Kind {
	return TopicLauncher.define(code, Warning, meaning)
}
