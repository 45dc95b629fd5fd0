package doctor

import "strings"

// show words a path or a command line for a message, from the project or the home folder.
func (e *exam) show(argv ...string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = e.Host.Shorten(e.Dir, word)
	}
	return strings.Join(words, " ")
}

// sentence ends text with one full stop.
func sentence(text string) string { return strings.TrimRight(text, ". ") + "." }

func clip(text string) string {
	if runes := []rune(text); len(runes) > evidenceWidth {
		return string(runes[:evidenceWidth]) + "…"
	}
	return text
}
