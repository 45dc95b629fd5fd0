package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
)

func init() { register(phaseLaunch, checkPathFileEncoding) }

var undecodablePathFile = Define(Kind{
	Code: "pth-undecodable", Severity: Error, Topic: TopicScan,
	Meaning: "Python does not start, because a `.pth` file cannot be read in the locale's encoding, as with `LC_ALL=C` and a path " +
		"that is not ASCII. Python 3.11 and 3.12 ignore UTF-8 mode there.",
	Silences: []Code{scanFailed.Code, unknownFailed.Code},
})

const maxPathFileSize = 1 << 20

var siteDecodeError = safetext.Pattern(`(?s)in addpackage\b.*UnicodeDecodeError: '([\w-]+)' codec`)

func checkPathFileEncoding(_ context.Context, e *Evidence) (found []Finding) {
	if e.scan != nil {
		found = pathFileCause(e, e.scan.Env, e.scanFailure, Error)
	}
	for _, attempt := range e.passedOver {
		found = append(found, pathFileCause(e, attempt.Launcher.Env, attempt.Failure, attemptSeverity(e, attempt))...)
	}
	return found
}

func pathFileCause(e *Evidence, env locate.Env, failure *probe.Failure, severity Severity) []Finding {
	if failure == nil || failure.Run == nil {
		return nil
	}
	match := siteDecodeError().FindStringSubmatch(failure.Run.Stderr)
	if match == nil {
		return nil
	}
	encoding := match[1]
	for _, path := range library.Read(library.Python{SearchPath: env.SitePackages()}).PathFiles() {
		text, _ := safefile.Read(path, maxPathFileSize)
		isASCII := !slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf })
		if isASCII || utf8.Valid(text) && strings.HasPrefix(encoding, "utf") {
			continue
		}
		message := fmt.Sprintf("%s does not start: it reads %s as %s, the encoding of the locale%s, and the file is in another.",
			e.show(env.Python), e.show(path), encoding, localeSetting(e.Host))
		var fix Fix = EditFile{Path: path}
		if utf8.Valid(text) && e.Host.OS != host.Windows {
			message += " Use a UTF-8 locale, here and wherever the client is started."
			fix = ManualCommand("Use a UTF-8 locale", "export", "LC_ALL="+utf8Locale(e.Host.OS))
		}
		return []Finding{undecodablePathFile.Found(message, fix, failureOutput(e, failure)...).as(severity)}
	}
	return nil
}

// localeSetting names the variable that decides the encoding, in brackets; it is empty if none is set.
func localeSetting(h host.Host) (setting string) {
	for _, name := range []string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if value := h.Getenv(name); value != "" {
			setting = cmp.Or(setting, " ("+name+"="+clip(value)+")")
		}
	}
	return setting
}

func utf8Locale(system host.OS) string {
	if system == host.MacOS {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}
