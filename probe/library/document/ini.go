package document

import "strings"

// ParseINI returns the lines of each value, by section and key, as Python's configparser groups them.
func ParseINI(text string) map[string]map[string][]string {
	sections := map[string]map[string][]string{}
	section := map[string][]string{}
	key, keyIndent := "", 0
	for raw := range strings.Lines(text) {
		line := StripComment(raw)
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		separator := strings.IndexAny(line, "=:")
		switch {
		case line == "" || line[0] == ';':
		case key != "" && indent > keyIndent:
			section[key] = append(section[key], line)
		case line[0] == '[':
			section, key = map[string][]string{}, ""
			sections[strings.Trim(line, "[]")] = section
		case separator > 0:
			key, keyIndent = strings.ReplaceAll(strings.TrimSpace(line[:separator]), "-", "_"), indent
			if value := strings.TrimSpace(line[separator+1:]); value != "" {
				section[key] = []string{value}
			}
		}
	}
	return sections
}

// StripComment also trims the line. A # inside a word, as in a URL, starts no comment.
func StripComment(line string) string {
	for i := range len(line) {
		if line[i] == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t') {
			return strings.TrimSpace(line[:i])
		}
	}
	return strings.TrimSpace(line)
}
