package doctor

import (
	"cmp"
	"maps"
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
	Severity Severity // the usual one; a launcher's warning becomes an error if no other launcher works
	Topic    Topic
	// Meaning is one sentence for the troubleshooting page.
	Meaning string
	// Silences are the causes that merely follow from this one.
	Silences []Code
	// Detail keeps an info finding out of all but a verbose report.
	Detail bool
}

var catalogue = map[Code]Kind{}

// Define adds a cause to the catalogue. A check defines its own, in package variables.
func Define(kind Kind) Kind {
	if _, taken := catalogue[kind.Code]; taken {
		panic("doctor: " + kind.Code + " is defined twice")
	}
	catalogue[kind.Code] = kind
	return kind
}

// Catalogue lists every cause, by topic and code.
func Catalogue() []Kind {
	return slices.SortedFunc(maps.Values(catalogue), func(a, b Kind) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Code, b.Code))
	})
}
