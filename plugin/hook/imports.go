package hook

import (
	"strings"

	"lcp-configure/probe/library"
)

// importedModules lists the absolute imports in Python source, which may be a fragment of a file.
// "from a import b" gives a.b, since b may be a package in the namespace a.
func importedModules(source string) (modules []string) {
	if !strings.Contains(source, "import") {
		return nil
	}
	endsStatement := func(r rune) bool { return r == '\n' || r == ';' || r == ':' }
	for statement := range strings.FieldsFuncSeq(codeOnly(source), endsStatement) {
		words := strings.Fields(statement)
		prefix := ""
		if len(words) > 2 && words[0] == "from" {
			prefix, words = words[1]+".", words[2:]
		}
		if len(words) < 2 || words[0] != "import" {
			continue
		}
		for clause := range strings.SplitSeq(strings.Join(words[1:], " "), ",") {
			name, _, _ := strings.Cut(strings.TrimSpace(clause), " ")
			if module := strings.TrimSuffix(prefix+name, ".*"); library.IsImportName(module) {
				modules = append(modules, module)
			}
		}
	}
	return modules
}

// codeOnly drops comments and strings, and puts each import on one line with no brackets.
func codeOnly(source string) string {
	source = strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(source)
	code := make([]byte, 0, len(source))
	inNameList := false // other brackets are not followed: a fragment may leave one open
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '#':
			comment, _, _ := strings.Cut(source[i:], "\n")
			i += len(comment) - 1
		case c == '"' || c == '\'':
			i += stringLength(source[i:]) - 1
			code = append(code, '"')
		case c == '\\':
			i++
			code = append(code, ' ')
		case c == '(' && strings.HasSuffix(strings.TrimRight(source[:i], " \t"), " import"):
			inNameList = true
			code = append(code, ' ')
		case inNameList && (c == '\n' || c == ')'):
			inNameList = c == '\n'
			code = append(code, ' ')
		default:
			code = append(code, c)
		}
	}
	return string(code)
}

// stringLength measures the string literal at the start of text. One that is not closed ends with its line, or with the text.
func stringLength(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '\n' && len(quote) == 1:
			return i
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		}
	}
	return len(text)
}
