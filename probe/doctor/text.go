package doctor

import (
	"slices"
	"strings"
)

// sentence ends text with one full stop.
func sentence(text string) string { return strings.TrimRight(text, ". ") + "." }

func clip(text string) string {
	if runes := []rune(text); len(runes) > evidenceWidth {
		return string(runes[:evidenceWidth]) + "…"
	}
	return text
}

func keep[T any](values []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !wanted(value) })
}
