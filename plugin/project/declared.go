package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
)

// DeclaredImports lists the import names of the direct dependencies of the project and its sub-projects, which only
// the installed packages can tell. With an error, the list is empty or incomplete, and so no allow-list.
func DeclaredImports(ctx context.Context, survey *probe.Survey) (names []string, err error) {
	surveys := []*probe.Survey{survey}
	if subs := survey.Project.SubProjects; len(subs) > 0 {
		surveys = nil
		for _, sub := range subs {
			surveys = append(surveys, survey.Sub(sub.Dir))
		}
	}
	for _, each := range surveys {
		found, failure := ownDeclaredImports(ctx, each)
		names = append(names, found...)
		if err == nil {
			err = failure
		}
	}
	if err == nil && len(names) == 0 {
		err = errors.New("the project declares no dependency that can be imported")
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func ownDeclaredImports(ctx context.Context, survey *probe.Survey) (names []string, err error) {
	if survey.Project.Root == "" {
		return nil, nil
	}
	dependencies := declared.Read(survey.Host, survey.Project.Root).Dependencies
	switch {
	case len(dependencies) == 0:
		return nil, nil
	case survey.Scan == nil:
		return nil, fmt.Errorf("%s has no usable environment, so its import names are not known", survey.Project.Root)
	}
	python, failure := survey.ProbeInterpreter(ctx, *survey.Scan)
	if failure != nil {
		return nil, fmt.Errorf("%s cannot be asked for import names: %w", survey.Scan.Python, failure)
	}
	installed := map[string]*library.Distribution{}
	for _, d := range python.Packages() {
		installed[declared.NormalName(d.Name)] = d
	}
	for _, dependency := range dependencies {
		if d, found := installed[dependency.NormalName]; found {
			names = append(names, d.Imports...)
		}
	}
	if drift := survey.Drift(); drift != nil && len(drift.Missing) > 0 {
		var missing []string
		for _, mismatch := range drift.Missing {
			missing = append(missing, mismatch.Name)
		}
		err = fmt.Errorf("the import names of what is not installed are not known: %s", strings.Join(missing, ", "))
	}
	return names, err
}
