package safetext

import "strings"

// Masked stands in for a secret.
const Masked = "***"

var (
	// url has the scheme and the address as its groups. JSON may escape its slashes.
	url = Pattern(`([A-Za-z][A-Za-z0-9+.-]*:(?://|\\/\\/))([^\s"<>]+)`)
	// port starts what follows a host's colon.
	port = Pattern(`^\d+[.,:;)\\]?(?:$|\s)`)
	// looseLogin is user information whose password holds what would end a URL, such as a space.
	looseLogin = Pattern(`(:(?://|\\/\\/))[\w.%+-]+:((?:[^"\\/@\n]|\\[^/\n]){1,128})@`)
	// bareLogin is user:password@host, typed without its scheme.
	bareLogin = Pattern(`(^|[\s"'(=])[\w.%+-]+:[^\s"\\/@]+(@(?:[A-Za-z][\w-]*(?:\.\w|:\d|/)|\d+\.\d+\.\d+\.\d))`)
	// parameter is a query's value, with or without a name, or a fragment's named one.
	parameter = Pattern(`([?&#][^=&#]*=|[?&])(?:[^&#\\]*[^&#'),.:\\])?`)
)

// Mask hides what URLs in the text may hold of passwords and tokens: all of the
// user information, since a token often stands in for the name, and query values.
// A JSON document stays valid.
func Mask(text string) string {
	if strings.Contains(text, "@") {
		text = looseLogin().ReplaceAllStringFunc(text, maskLooseLogin)
		text = bareLogin().ReplaceAllString(text, "${1}"+Masked+"${2}")
	}
	if !strings.Contains(text, "//") && !strings.Contains(text, `\/\/`) {
		return text
	}
	return url().ReplaceAllStringFunc(text, maskURL)
}

func maskLooseLogin(match string) string {
	parts := looseLogin().FindStringSubmatch(match)
	if isPort(parts[2]) { // and the @ is in the prose that follows
		return match
	}
	return parts[1] + Masked + "@"
}

func maskURL(match string) string {
	parts := url().FindStringSubmatch(match)
	scheme, address := parts[1], parts[2]
	if end := userinfoEnd(address); end >= 0 {
		address = Masked + address[end:]
	}
	if start := strings.IndexAny(address, "?#"); start >= 0 {
		address = address[:start] + parameter().ReplaceAllStringFunc(address[start:], maskParameter)
	}
	return scheme + address
}

func maskParameter(match string) string {
	if name := parameter().FindStringSubmatch(match)[1]; name != match {
		return name + Masked
	}
	return match
}

// userinfoEnd finds the @ before the host. People paste passwords unescaped, so
// one that holds a slash still counts, unless what precedes it reads as host:port.
func userinfoEnd(address string) int {
	authority, _, _ := strings.Cut(address, "/")
	if end := strings.LastIndex(authority, "@"); end >= 0 {
		return end
	}
	if _, rest, hasColon := strings.Cut(authority, ":"); hasColon && !isPort(rest) && authority[0] != '[' {
		return strings.LastIndex(address, "@")
	}
	return -1
}

func isPort(text string) bool { return port().MatchString(text) }

var secretMember = Pattern(`(?i)("[\w-]*(?:token|passw(?:or)?d|secret|api[_-]?key|authorization)[\w-]*"\s*:\s*")(?:[^"\\\n]|\\.)+`)

// MaskMembers hides, in lines of a JSON file, the text of members that are named like a secret.
func MaskMembers(lines string) string { return secretMember().ReplaceAllString(lines, "${1}"+Masked) }
