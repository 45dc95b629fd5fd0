package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config"
)

func init() { register(phaseFull, checkHiddenFiles) }

var (
	hidesGlobal = Define(Kind{
		Code: "config-hides-global", Severity: Warning, Topic: TopicConfig,
		Meaning: "The project's file hides settings of the global one; files are never merged. " +
			"It is a warning if the project's file is empty, or the allow-list is among them.",
	})
	hiddenFile = Define(Kind{
		Code: "config-hidden-file", Severity: Info, Topic: TopicConfig,
		Meaning: "The project has a second config file, which is never read.",
	})
)

func checkHiddenFiles(_ context.Context, e *Evidence) (found []Finding) {
	for _, file := range e.Config.Hidden {
		if file.Scope != config.ScopeGlobal {
			message := fmt.Sprintf("%s is never read, because %s comes first.", e.show(file.Path), e.show(e.Config.Active.Path))
			found = append(found, hiddenFile.Found(message, EditFile{Path: file.Path}))
		}
	}
	if keys := e.Config.HiddenGlobalKeys(); len(keys) > 0 && e.ConfigProblem() == nil {
		found = append(found, hiddenSettings(e, keys))
	}
	return found
}

func hiddenSettings(e *Evidence, keys []config.Key) Finding {
	global := e.Config.Global()
	var names []string
	for _, key := range keys {
		names = append(names, string(key))
	}
	f := hidesGlobal.Found(fmt.Sprintf("%s hides %s, and files are not merged, so this project goes without its %s.",
		e.show(e.Config.Active.Path), e.show(global.Path), strings.Join(names, ", ")), EditFile{Path: e.Config.Active.Path})
	hasSettings := slices.ContainsFunc(config.Keys, func(key config.Key) bool { return len(e.Settings.Values(key)) > 0 })
	if hasSettings && !slices.Contains(keys, config.KeyExpose) {
		f.Severity = Info
	}
	draft, err := e.NewDraft(config.ScopeProject)
	if err != nil || draft.CarryOver(global) != nil {
		return f
	}
	if draft.MovesScan() {
		f.Message += ` Set up the project's environment before "python" is copied, or that Python would be scanned in its place.`
		f.Fix = RepairEnvironment(e.Project.Fault, f.Fix)
		if draft.Unset(config.KeyPython) != nil {
			return f
		}
	}
	if remedy := RemedyFor(e.Survey, draft); len(remedy.Set) > 0 {
		return withRemedy(e, f, remedy)
	}
	return f
}
