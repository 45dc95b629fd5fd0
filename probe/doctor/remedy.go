package doctor

import (
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe"
)

// Remedy is the Fix that edits the config. It is what the flags of --non-interactive
// say, what a finding prints as its fix, and what the wizard offers, so that the
// three cannot differ. The zero value stands for the safe repairs, which every
// remedy includes.
type Remedy struct {
	Global  bool // change the global file
	Rebuild bool // rebuild a file that cannot be parsed
	Unset   []config.Key
	Set     []Setting
}

// Setting is a key with its value, or its list's values.
type Setting struct {
	Key    config.Key
	Values []string
}

// RemedyFor returns the remedy that gives the project the settings of a draft from Survey.NewDraft.
func RemedyFor(survey *probe.Survey, draft *config.Draft) Remedy {
	file := draft.File()
	remedy := Remedy{Global: file.Scope == config.ScopeGlobal}
	for _, key := range config.Keys {
		var before []string
		if active := survey.Config.Active; active != nil {
			before = active.FlagValues(key)
		}
		switch after := file.FlagValues(key); {
		case slices.Equal(before, after):
		case len(after) == 0:
			remedy.Unset = append(remedy.Unset, key)
		default:
			remedy.Set = append(remedy.Set, Setting{Key: key, Values: after})
		}
	}
	return remedy
}

// LauncherRemedy sets "command" or "python" in the project's file, or removes it if path is "",
// and leaves the scan interpreter as it is. ok is false if no edit can do that.
func LauncherRemedy(survey *probe.Survey, key config.Key, path string) (remedy Remedy, ok bool) {
	draft, err := survey.NewDraft(config.ScopeProject)
	if err != nil || draft.SetLauncher(key, path) != nil || draft.MovesScan() {
		return Remedy{}, false
	}
	return RemedyFor(survey, draft), true
}

// Args are the arguments of lcp-configure that carry the remedy out.
func (r Remedy) Args() []string {
	args := []string{"--non-interactive"}
	if r.Global {
		args = append(args, "--global")
	}
	if r.Rebuild {
		args = append(args, "--rebuild")
	}
	for _, key := range r.Unset {
		args = append(args, "--unset", string(key))
	}
	for _, setting := range r.Set {
		for _, value := range setting.Values {
			args = append(args, "--"+setting.Key.Spec().Flag, value)
		}
	}
	return args
}

// Summary implements Fix.
func (r Remedy) Summary() Summary { return Summary{Label: r.instruction(false), Automatic: true} }

// String words the remedy as an instruction.
func (r Remedy) String() string { return r.instruction(true) }

func (r Remedy) instruction(withValues bool) string {
	var steps []string
	if r.Rebuild {
		steps = append(steps, "rebuild the file from what can be read")
	}
	for _, key := range r.Unset {
		steps = append(steps, "remove "+string(key))
	}
	for _, setting := range r.Set {
		step := "set " + string(setting.Key)
		if withValues {
			step += " to " + strings.Join(setting.Values, ", ")
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		steps = append(steps, "apply the safe repairs")
	}
	text := strings.Join(steps, " and ")
	if r.Global {
		text += " in the global file"
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// set is the remedy that gives a key these values or, with none, removes it.
func set(key config.Key, values ...string) Remedy {
	if len(values) == 0 {
		return Remedy{Unset: []config.Key{key}}
	}
	return Remedy{Set: []Setting{{Key: key, Values: values}}}
}

// withRemedy gives a finding the fix that changes the active config.
func withRemedy(e *Evidence, f Finding, remedy Remedy) Finding {
	if e.scope() == config.ScopeOptions {
		f.Message += " The setting is one of the plugin's options: change it under /plugin in Claude Code, or write a config file, " +
			"which replaces them."
		return f.with(Rerun{})
	}
	remedy.Global = e.scope() == config.ScopeGlobal
	return f.with(remedy)
}

// withKeyRemoved gives a finding the fix that removes its setting.
func withKeyRemoved(e *Evidence, f Finding, key config.Key) Finding {
	return withRemedy(e, f.on(key), set(key))
}
