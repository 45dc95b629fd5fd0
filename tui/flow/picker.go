package flow

import (
	"cmp"
	"slices"
	"strings"

	"lcp-configure/probe/library"
)

// Picker is a list of import names to tick. It also takes names that it does not list.
type Picker struct {
	Empty string // what it means to tick none

	names    []Name
	declared []string            // the project's direct dependencies
	ticked   []string            // in the file's order, then in the order of ticking
	imports  map[string][]string // by distribution, in lower case
	absent   string              // the note of a name that is not installed
}

// Name is an entry of a Picker.
type Name struct {
	Name, Note string
	New        bool // typed, and not in the list yet

	search string
}

// Ticked lists the names that are ticked.
func (p *Picker) Ticked() []string { return slices.Clone(p.ticked) }

// HasDeclared reports whether TickDeclared would tick anything.
func (p *Picker) HasDeclared() bool { return len(p.declared) > 0 }

// TickDeclared ticks the project's direct dependencies, and no other name.
func (p *Picker) TickDeclared() { p.ticked = slices.Clone(p.declared) }

// Toggle ticks or unticks a name.
func (p *Picker) Toggle(name string) {
	if slices.Contains(p.ticked, name) {
		p.ticked = slices.DeleteFunc(p.ticked, func(other string) bool { return other == name })
	} else {
		p.Tick(name)
	}
}

// ImportNames gives the import names in a text, where a distribution's name stands for its own.
func (p *Picker) ImportNames(text string) (names []string) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if imports := p.imports[strings.ToLower(word)]; len(imports) > 0 && !p.lists(word) {
			names = append(names, imports...)
		} else {
			names = append(names, word)
		}
	}
	return names
}

func (p *Picker) lists(name string) bool {
	return slices.ContainsFunc(p.names, func(n Name) bool { return n.Name == name })
}

// Tick ticks a name, and lists it if it is new.
func (p *Picker) Tick(name string) {
	if !slices.Contains(p.ticked, name) {
		p.ticked = append(p.ticked, name)
	}
	if !p.lists(name) {
		p.names = slices.Insert(p.names, 0, newName(name, p.absent, ""))
	}
}

// Matching lists the names that hold the filter in their own or their
// distribution's name, the closest first. The filter itself comes last, as a new
// name, unless it is listed.
func (p *Picker) Matching(filter string) []Name {
	if filter = strings.TrimSpace(filter); filter == "" {
		return p.names
	}
	var exact, leading, others []Name
	lower := strings.ToLower(filter)
	for _, name := range p.names {
		switch {
		case name.Name == filter:
			exact = append(exact, name)
		case strings.HasPrefix(name.search, lower):
			leading = append(leading, name)
		case strings.Contains(name.search, lower):
			others = append(others, name)
		}
	}
	if exact == nil {
		others = append(others, Name{Name: filter, Note: "add this name", New: true})
	}
	return slices.Concat(exact, leading, others)
}

// offer lists the declared names, the ticked ones, and then only, or without it every installed name.
func (p *Picker) offer(only []string, packages []*library.Distribution, absent string) {
	installed := map[string]Name{}
	var all []string
	p.imports = map[string][]string{}
	for _, pkg := range packages {
		p.imports[strings.ToLower(pkg.Name)] = pkg.Imports
		for _, name := range pkg.Imports {
			note := pkg.Name + " " + pkg.Version
			if pkg.Name == name {
				note = pkg.Version
			}
			installed[name], all = newName(name, note, pkg.Name), append(all, name)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	if len(only) > 0 {
		all = only
		p.declared = filter(p.declared, func(name string) bool { return slices.Contains(only, name) })
	}
	p.names, p.absent = nil, absent
	for _, name := range unique(slices.Concat(p.declared, p.ticked, all), strings.Clone) {
		entry := cmp.Or(installed[name], newName(name, absent, ""))
		if slices.Contains(p.declared, name) {
			entry.Note = strings.TrimSuffix("declared, "+installed[name].Note, ", ")
		}
		p.names = append(p.names, entry)
	}
}

func newName(name, note, distribution string) Name {
	return Name{Name: name, Note: note, search: strings.ToLower(name + "\x00" + distribution)}
}
