package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe/library"
)

func init() {
	register(phaseLaunch, checkHarmfulVariables)
	register(phaseFull, checkPythonPath)
	register(phaseFull, checkLocale)
	register(phaseFull, checkProxy)
}

var (
	harmfulVariable = Define(Kind{
		Code: "variable-breaks-python", Severity: Warning, Topic: TopicLauncher,
		Meaning: "`PYTHONHOME` or `PYTHONPATH` breaks Python or lcp. `serve` starts the server without it.",
	})
	pathHides = Define(Kind{
		Code: "pythonpath-hides-package", Severity: Warning, Topic: TopicScan,
		Meaning: "`PYTHONPATH` holds another copy of an installed package, which lcp would describe in its place.",
	})
	legacyLocale = Define(Kind{
		Code: "legacy-locale", Severity: Info, Topic: TopicLauncher, Detail: true,
		Meaning: "The locale is not UTF-8, which garbles other paths than ASCII ones. " +
			"`serve` turns on Python's UTF-8 mode; it is a warning if `PYTHONUTF8=0` prevents that.",
	})
	proxiedUpdates = Define(Kind{
		Code: "proxy-update-check", Severity: Info, Topic: TopicLauncher, Detail: true,
		Meaning: "A proxy is set, which can stall FastMCP's update check before the handshake. `serve` turns that check off.",
	})
)

// droppedVariables names the variables that the start does without.
func droppedVariables(e *Evidence) []string {
	switch {
	case e.outcome.Plan != nil:
		return e.outcome.Plan.Unset
	case e.python != nil:
		return e.python.Unset
	}
	return nil
}

func checkHarmfulVariables(_ context.Context, e *Evidence) (found []Finding) {
	for _, name := range droppedVariables(e) {
		message := name + " breaks Python or lcp here, so serve starts the server without it. Remove it wherever it is set."
		found = append(found, harmfulVariable.Found(message, UnsetVariable{Name: name}, clip(name+"="+e.Host.Getenv(name))))
	}
	return found
}

func checkPythonPath(_ context.Context, e *Evidence) []Finding {
	added := keep(filepath.SplitList(e.Host.Getenv("PYTHONPATH")), filepath.IsAbs)
	if e.python == nil || len(added) == 0 || slices.Contains(droppedVariables(e), "PYTHONPATH") {
		return nil
	}
	for i, dir := range added {
		added[i] = filepath.Clean(dir)
	}
	own := keep(e.python.SearchPath, func(dir string) bool { return !slices.Contains(added, dir) })
	var hidden []string
	for _, pkg := range library.Distributions(own) {
		for _, name := range pkg.Imports {
			if l := e.find(name); pkg.Source == "" && len(l.Paths) > 0 && slices.Contains(added, filepath.Dir(l.Paths[0])) {
				hidden = append(hidden, fmt.Sprintf("%s hides %s %s", e.show(l.Paths[0]), pkg.Name, pkg.Version))
			}
		}
	}
	if len(hidden) == 0 {
		return nil
	}
	message := "PYTHONPATH holds other copies of installed packages, and lcp would describe those. Remove it wherever it is set."
	return []Finding{pathHides.Found(message, UnsetVariable{Name: "PYTHONPATH"}, hidden[:min(len(hidden), evidenceLines)]...)}
}

func checkLocale(_ context.Context, e *Evidence) []Finding {
	locale := cmp.Or(e.Host.Getenv("LC_ALL"), e.Host.Getenv("LC_CTYPE"), e.Host.Getenv("LANG"))
	legacy := locale != "" && !strings.Contains(strings.ToLower(locale), "utf")
	switch {
	case e.Host.Getenv("PYTHONUTF8") == "0" && (legacy || e.Host.OS == host.Windows):
		message := "PYTHONUTF8=0 keeps Python on a legacy encoding, which garbles paths and messages that are not ASCII."
		return []Finding{legacyLocale.Found(message, UnsetVariable{Name: "PYTHONUTF8"}).as(Warning)}
	case legacy:
		return []Finding{legacyLocale.Found("The locale "+locale+" is not UTF-8. serve turns on Python's UTF-8 mode.", nil)}
	}
	return nil
}

func checkProxy(_ context.Context, e *Evidence) []Finding {
	for _, name := range []string{"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"} {
		if e.Host.Getenv(name) != "" {
			return []Finding{proxiedUpdates.Found(name+" is set, which can stall FastMCP's update check before the handshake. "+
				"serve turns that check off.", nil)}
		}
	}
	return nil
}
