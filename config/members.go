package config

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config/jsonc"
)

// An entry is a member of the file that stands for a setting.
type entry struct {
	jsonc.Member
	key    Key
	parsed parsed
}

func (e entry) misspelt() bool { return e.Name != string(e.key) }

// entryFor reads a member, unless it stands for no setting. A name is only taken
// for a misspelling if its value fits too.
func (f *File) entryFor(m jsonc.Member) (entry, bool) {
	key, found := keyFor(m.Name)
	if !found {
		return entry{}, false
	}
	e := entry{Member: m, key: key, parsed: f.parseValue(key, m.Value)}
	return e, !e.misspelt() || !e.parsed.unusable || key == KeyExpose || e.parsed.code == CodePathEscape
}

func (f *File) readMembers(members []jsonc.Member) {
	entries := map[Key][]entry{}
	var unknown []jsonc.Member
	for _, m := range members {
		if e, found := f.entryFor(m); found {
			entries[e.key] = append(entries[e.key], e)
		} else if !isAnnotation(m.Name) {
			unknown = append(unknown, m)
		}
	}
	effective := map[Key]entry{}
	for _, key := range Keys {
		if len(entries[key]) > 0 {
			effective[key] = f.readSetting(entries[key])
		}
	}
	for _, m := range unknown {
		f.reportUnknown(m)
	}
	f.movePython(effective[KeyCommand])
	f.checkLists(effective)
}

// readSetting takes one setting from the entries that stand for it. The right
// spelling beats a wrong one, and a later entry an earlier one.
func (f *File) readSetting(entries []entry) entry {
	best := 0
	for i, e := range entries {
		if !e.misspelt() || entries[best].misspelt() {
			best = i
		}
	}
	used := entries[best]
	f.Settings.set(used.key, used.parsed.values)
	duplicates := slices.Delete(slices.Clone(entries), best, best+1)
	sameValue := !slices.ContainsFunc(duplicates, func(e entry) bool { return !e.parsed.equal(used.parsed) })
	for _, duplicate := range duplicates {
		f.reportDuplicate(duplicate, used, sameValue)
	}
	if used.misspelt() {
		f.reportMisspelt(used, sameValue)
	}
	f.reportValue(used)
	return used
}

func (f *File) reportDuplicate(duplicate, used entry, sameValue bool) {
	line := used.Position().Line
	switch {
	case sameValue:
		f.report(duplicate, CodeDuplicateKey, SeverityWarning, "%s repeats what line %d says", show(duplicate.Name), line)
		f.addRepair(Edit{Kind: EditRepaired, Key: duplicate.key, What: "removed a repeat of " + string(duplicate.key)}, func(doc *jsonc.Document) error {
			if duplicate.Name == used.Name {
				return doc.DropDuplicates(duplicate.Name)
			}
			return doc.Delete(duplicate.Name)
		})
	case duplicate.key == KeyExpose:
		f.report(duplicate, CodeExposeInDoubt, SeverityFatal, "%s here and %s on line %d give different allow-lists; keep one", show(duplicate.Name), show(used.Name), line)
	default:
		f.report(duplicate, CodeDuplicateKey, SeverityWarning, "%s is ignored here, because %s on line %d wins; keep one", show(duplicate.Name), show(used.Name), line)
	}
}

func (f *File) reportMisspelt(e entry, repairable bool) {
	severity := SeverityWarning
	if e.key == KeyExpose {
		severity = SeverityFatal
	}
	f.report(e, CodeMisspeltKey, severity, "%s is not a key; write %s", show(e.Name), show(e.key))
	if repairable {
		edit := Edit{Kind: EditRepaired, Key: e.key, What: fmt.Sprintf("renamed %s to %s", show(e.Name), show(e.key))}
		f.addRepair(edit, func(doc *jsonc.Document) error { return doc.Rename(string(e.key), e.Name) })
	}
}

func (f *File) reportValue(e entry) {
	m := e.parsed
	switch {
	case m.code == "" || m.python != "":
	case m.code == CodeRegistryUnusable:
		f.report(e, m.code, SeverityWarning, "%s %s", show(e.Name), m.why)
		f.Problems[len(f.Problems)-1].Replacement = m.replacement
	case m.unusable && m.fatal:
		f.report(e, m.code, SeverityFatal, "%s %s", show(e.Name), m.why)
	case m.unusable:
		f.report(e, m.code, SeverityWarning, "%s is ignored: it %s", show(e.Name), m.why)
	default:
		value := jsonValue(e.key, m.values)
		f.report(e, m.code, SeverityWarning, "%s %s; write %s", show(e.Name), m.why, show(value))
		edit := Edit{Kind: EditRepaired, Key: e.key, What: "corrected " + string(e.key), Old: show(e.Value), New: show(value)}
		f.addRepair(edit, func(doc *jsonc.Document) error { return doc.Set(value, e.Name) })
	}
}

func (f *File) reportUnknown(m jsonc.Member) {
	switch e := (entry{Member: m}); {
	case resemblesExpose(m) && len(f.Settings.Expose) == 0:
		e.key = KeyExpose
		f.report(e, CodeExposeInDoubt, SeverityFatal, `%s is not a key, but looks like an allow-list; write that as a top-level "expose", or else start the name with _`, show(m.Name))
	case slices.Contains(unsupportedFlags, normalize(m.Name)):
		f.report(e, CodeUnused, SeverityWarning, "%s has no effect: it is an option of lcp serve-all that this file cannot set", show(m.Name))
	default:
		f.report(e, CodeUnknownKey, SeverityWarning, "%s is not a key and has no effect; the keys are %s", show(m.Name), strings.ReplaceAll(strings.Trim(fmt.Sprint(Keys), "[]"), " ", ", "))
	}
}

// movePython gives "python" the interpreter that was written as "command".
func (f *File) movePython(command entry) {
	python := command.parsed.python
	if python == "" {
		return
	}
	taken := f.Settings.Python != "" && f.Resolve(f.Settings.Python) != f.Resolve(python)
	if taken || slices.ContainsFunc(f.Problems, func(p Problem) bool { return p.Key == KeyPython && !p.Repairable }) {
		f.report(command, CodeCommandIsPython, SeverityWarning, `%s is ignored: it names a Python, not lcp, and "python" is already set`, show(command.Name))
		return
	}
	if f.Settings.Python == "" {
		f.Settings.Python, f.pythonIsCommand = python, true
	}
	python = f.Settings.Python
	f.report(command, CodeCommandIsPython, SeverityWarning, `%s names a Python, not lcp; write "python": %s`, show(command.Name), show(python))
	if slices.ContainsFunc(f.Problems, func(p Problem) bool { return p.Key == KeyCommand && p.Code == CodeDuplicateKey && !p.Repairable }) {
		return // the overridden command would be dropped, or take effect
	}
	edit := Edit{Kind: EditRepaired, Key: KeyPython, What: "moved command to python", Old: show(command.Value), New: show(python)}
	f.addRepair(edit, func(doc *jsonc.Document) error {
		removeCommand := func() error { return doc.Rename(string(KeyPython), command.Name) }
		if _, present := doc.Get(string(KeyPython)); present {
			removeCommand = func() error { return doc.Delete(command.Name) }
		}
		if err := removeCommand(); err != nil {
			return err
		}
		return doc.Set(python, string(KeyPython))
	})
}

func (f *File) checkLists(effective map[Key]entry) {
	s := f.Settings
	if len(s.Registries) > 1 {
		f.report(effective[KeyRegistries], CodeUnused, SeverityWarning, "lcp uses only the first registry, so %s has no effect", show(s.Registries[1:]))
	}
	if size, limit := len(strings.Join(s.ServerArgs(), " ")), maxArgBytes(f.host.OS); size > limit {
		longest := KeyExpose
		if len(s.Preload) > len(s.Expose) {
			longest = KeyPreload
		}
		f.report(effective[longest], CodeTooLarge, SeverityFatal,
			"the lists need %d bytes of the server's command line, and the limit is %d; shorten %s", size, limit, show(longest))
	}
	exposed := map[string]bool{}
	var patterns []string
	for _, name := range s.Expose {
		exposed[name] = true
		if IsPattern(name) {
			patterns = append(patterns, name)
		}
	}
	if len(patterns) > 0 && len(patterns) == len(s.Expose) {
		f.report(effective[KeyExpose], CodeExposeWildcard, SeverityFatal, `"expose" has no wildcards, so %s blocks every library; list import names, or remove the key to allow them all`, show(patterns))
		return
	}
	if len(patterns) > 0 {
		f.report(effective[KeyExpose], CodeExposeWildcard, SeverityWarning, `"expose" has no wildcards, so %s matches nothing; list each import name`, show(patterns))
	}
	if blocked := slices.DeleteFunc(slices.Clone(s.Preload), func(name string) bool { return exposed[name] }); len(exposed) > 0 && len(blocked) > 0 {
		f.report(effective[KeyPreload], CodePreloadNotExposed, SeverityWarning, `%s is in "preload" but not in "expose", so it is never loaded`, show(blocked))
	}
}

// IsPattern reports whether a name has a wildcard, which lcp takes literally.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?") }

func (f *File) report(e entry, code ProblemCode, severity Severity, format string, args ...any) {
	at := e.Position()
	f.Problems = append(f.Problems, Problem{
		Code: code, Severity: severity, Key: e.key, Name: e.Name,
		Line: at.Line, Column: at.Column, Message: fmt.Sprintf(format, args...),
	})
}

// addRepair attaches a repair to the problem that was reported last.
func (f *File) addRepair(edit Edit, apply func(*jsonc.Document) error) {
	problem := &f.Problems[len(f.Problems)-1]
	problem.Repairable, edit.Code = true, problem.Code
	f.repairs = append(f.repairs, repair{edit, apply})
}
