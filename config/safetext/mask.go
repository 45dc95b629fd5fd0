package safetext

import "strings"

// Masked stands in for a secret.
const Masked = "***"

// scheme starts a URL. JSON may escape its slashes.
const scheme = `[A-Za-z][A-Za-z0-9+.-]*:(?://|\\/\\/)`

var (
	// url has the scheme and the address as its groups.
	url = Pattern(`(` + scheme + `)([^\s"<>]+)`)
	// looseLogin is user information whose password may hold what would end a URL, such as a space.
	looseLogin = Pattern(`(:(?://|\\/\\/))([^\s"\\/:\[]*:(?:[^"\\\n]|\\.){1,128}@)`)
	urlEnd     = Pattern(`\\.|[\s<>]`)
	nextURL    = Pattern(`[\s,]['(<]?` + scheme)
	// hostAndPort tells "example.com:80 is down, ask me@example.com" from a login.
	hostAndPort = Pattern(`^(?:localhost|[\w-]+(?:\.[\w-]+)+):\d{1,5}(?:\\?/\S*)?[.,:;)']*(?:\s|\\n)`)
	// hostAndPath is what precedes an @ that belongs to a path, as in cdn.example.com/repo@main.
	// With a port it could as well be user:123/password, so that counts as a login.
	hostAndPath = Pattern(`^(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-fA-F:]+\](?::\d+)?)\\?[/?][^:]*$`)
	// inParameter matches text that may end inside a query or a fragment's named value.
	inParameter = Pattern(`\?|#.*=`)
	valueEnd    = Pattern(`^[^&\\]*`)
	// bareLogin is user:password@host, typed without its scheme.
	bareLogin = Pattern(`(^|[\s"'(=\[{,])([\w.%+@-]{2,}:(?:[^\s"\\]|\\.)+)(@(?:[A-Za-z][\w-]*(?:\.\w|:\d|/)?|\d+\.\d+\.\d+\.\d))`)
	// notLogin is a URL, which is masked as one, or a name such as plugin:lcp@market.
	notLogin = Pattern(`^\W?(?:.*` + scheme + `|[a-z]+:[a-z-]+@[\w-]+$)`)
	// bareQuery is host/path?name=value, typed without its scheme.
	bareQuery = Pattern(`(?:^|[\s"'(=\[{,])[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/[^\s"?]*)?\?\w+=[^\s"<>]*`)
	// parameter is a query's value, with or without a name, or a fragment's named one.
	parameter = Pattern(`([?&#][^=&#]*=|[?&])(?:[^&#\\]*[^&#'),.:\\])?`)
)

// Mask hides what URLs in the text may hold of passwords and tokens: all of the
// user information, since a token often stands in for the name, and query values.
// People paste passwords unescaped, so where a URL can be read in two ways, the
// secrets of both are hidden. A JSON document stays valid.
func Mask(text string) string {
	if strings.Contains(text, "@") {
		text = looseLogin().ReplaceAllStringFunc(text, joinLooseLogin)
		text = bareLogin().ReplaceAllStringFunc(text, maskBareLogin)
	}
	if strings.Contains(text, "?") {
		text = bareQuery().ReplaceAllStringFunc(text, maskQuery)
	}
	if !strings.Contains(text, "//") && !strings.Contains(text, `\/\/`) {
		return text
	}
	return url().ReplaceAllStringFunc(text, maskURL)
}

// StripSecrets returns one URL without its user information, query and fragment, and
// whether it had any. The URL is "" if the host cannot be told from the secret.
func StripSecrets(address string) (plain string, found bool) {
	prefix := ""
	if parts := url().FindStringSubmatch(address); parts != nil && strings.HasPrefix(address, parts[1]) {
		prefix = parts[1]
	}
	rest := address[len(prefix):]
	end := userinfoEnd(rest)
	if end < 0 && !inParameter().MatchString(rest) {
		return address, false
	}
	if end >= 0 && strings.ContainsAny(rest[:end], "/?#") {
		return "", true
	}
	plain, _, _ = strings.Cut(strings.ReplaceAll(rest[end+1:], "#", "?"), "?")
	return prefix + plain, true
}

// joinLooseLogin removes from a password whatever would keep maskURL from seeing all of it.
func joinLooseLogin(match string) string {
	if next := nextURL().FindStringIndex(match); next != nil {
		join := func(text string) string { return looseLogin().ReplaceAllStringFunc(text, joinLooseLogin) }
		return join(match[:next[0]]) + join(match[next[0]:])
	}
	parts := looseLogin().FindStringSubmatch(match)
	if hostAndPort().MatchString(parts[2]) {
		return match
	}
	return parts[1] + urlEnd().ReplaceAllString(parts[2], "")
}

func maskBareLogin(match string) string {
	if notLogin().MatchString(match) {
		return match
	}
	return bareLogin().ReplaceAllString(match, "${1}"+Masked+"${3}")
}

func maskURL(match string) string {
	parts := url().FindStringSubmatch(match)
	prefix, address := parts[1], parts[2]
	switch end := userinfoEnd(address); {
	case end < 0:
		return prefix + maskQuery(address)
	case inParameter().MatchString(address[:end]): // what follows the @ may be the rest of a token
		return prefix + Masked + parameter().ReplaceAllStringFunc(valueEnd().ReplaceAllString(address[end:], ""), maskParameter)
	default:
		return prefix + Masked + maskQuery(address[end:])
	}
}

func maskQuery(address string) string {
	start := strings.IndexAny(address, "?#")
	if start < 0 {
		return address
	}
	return address[:start] + parameter().ReplaceAllStringFunc(address[start:], maskParameter)
}

func maskParameter(match string) string {
	if name := parameter().FindStringSubmatch(match)[1]; name != match {
		return name + Masked
	}
	return match
}

// userinfoEnd returns the index of the @ before the host, or -1.
func userinfoEnd(address string) int {
	end := strings.LastIndex(address, "@")
	if end >= 0 && hostAndPath().MatchString(address[:end]) {
		return -1
	}
	return end
}

var secretMember = Pattern(`(?i)("[\w-]*(?:token|passw(?:or)?d|secret|api[_-]?key|authorization)[\w-]*"\s*:\s*")(?:[^"\\\n]|\\.)+`)

// MaskMembers hides, in lines of a JSON file, the text of members that are named like a secret.
func MaskMembers(lines string) string { return secretMember().ReplaceAllString(lines, "${1}"+Masked) }
