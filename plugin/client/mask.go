package client

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/safetext"
)

const secretWords = `(?:token|secret|passw|pwd|key|auth|credential|cookie|header|bearer)`

var (
	// shownKeys say what an entry runs. Text under any other key is hidden.
	shownKeys = []string{"type", "command", "args", "cwd", "url", "httpUrl", "envFile", "env_vars"}

	reference  = safetext.Pattern(`^\$(\{(env:|input:)?[\w.-]+\}|[A-Z_]+)$`)
	secretFlag = safetext.Pattern(`(?i)^(-[hkpt]|--?[\w-]*` + secretWords + `[\w-]*)$`)
	// labelled finds the start of a secret within one argument, such as a shell's script.
	labelled = safetext.Pattern(`(?s)((?i:` + secretWords + `[\w-]*["']?\s*[=:]|` +
		`(?:^|\s)--?[\w-]*` + secretWords + `[\w-]*\s|bearer\s)|\b[A-Z][A-Z0-9_]*=).+`)
	opaque = safetext.Pattern(`\b(sk|pk|gh[a-z]|xox[a-z]|glpat|pypi|hf)[-_][\w-]{4,}|[\w+-]{20,}`)
)

// Masked formats the entry for display, with possible secrets hidden.
func (e Entry) Masked() string {
	if e == nil {
		return ""
	}
	entry, name := gjson.ParseBytes(e), `"`+serverName+`": `
	if !entry.IsObject() {
		return name + string(encode(mask(entry.Value(), false))) + "\n"
	}
	members := entry.Map()
	// One order for every entry keeps a diff short.
	keys := slices.DeleteFunc(slices.Clone(shownKeys), func(key string) bool { return !members[key].Exists() })
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	lines := make([]string, len(keys))
	for i, key := range keys {
		lines[i] = fmt.Sprintf("\n  %q: %s", key, encode(mask(members[key].Value(), slices.Contains(shownKeys, key))))
	}
	return name + "{" + strings.Join(lines, ",") + "\n}\n"
}

func mask(value any, shown bool) any {
	switch value := value.(type) {
	case string:
		return maskText(value, shown)
	case []any:
		afterSecretFlag := false
		for i, item := range value {
			value[i] = mask(item, shown && !afterSecretFlag)
			text, _ := item.(string)
			afterSecretFlag = secretFlag().MatchString(text)
		}
	case map[string]any:
		for key, member := range value {
			if _, isNumber := member.(float64); isNumber {
				member = safetext.Masked
			}
			value[key] = mask(member, false)
		}
	}
	return value
}

func maskText(text string, shown bool) string {
	switch {
	case reference().MatchString(text):
		return text
	case !shown:
		return safetext.Masked
	}
	text = labelled().ReplaceAllString(safetext.Mask(text), "${1}"+safetext.Masked)
	if filepath.IsAbs(text) {
		return text
	}
	return opaque().ReplaceAllStringFunc(text, func(word string) string {
		if len(word) >= 20 && !strings.ContainsAny(word, "0123456789") && (word == strings.ToLower(word) || word == strings.ToUpper(word)) {
			return word // a long name
		}
		return safetext.Masked
	})
}
