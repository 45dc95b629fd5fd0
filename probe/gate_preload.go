package probe

import (
	"context"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/probe/library"
	"lcp-configure/probe/trust"
)

// preloads splits the configured preloads into those that may be imported and those that wait.
func (s *Survey) preloads(ctx context.Context, scan *Python) (allowed []string, pending []trust.Pending) {
	if len(s.Settings.Preload) == 0 {
		return nil, nil
	}
	_, sources := splitPythonPath(s.Host, s.Dir)
	python := library.Python{Sources: append(sources, s.SourceDirs()...)}
	if scan != nil {
		python.SearchPath = scan.SearchPath
	}
	inSources := func(path string) bool {
		return slices.ContainsFunc(python.Sources, func(dir string) bool { return host.Within(dir, path) })
	}
	gate, index := s.Gate(), library.Read(python)
	for _, name := range s.Settings.Preload {
		found := index.Find(name, func(string) bool { return true })
		waiting := len(pending)
		switch {
		case found.Kind != library.Local:
		case !s.configIsProjects() && found.Distribution == nil && inSources(found.Paths[0]):
			continue // a setting for all projects cannot mean a file of this one
		case s.configIsProjects():
			for _, module := range found.Paths {
				if request := gate.Module(ctx, module, s.configNames()...); request != nil {
					pending = append(pending, *request)
				}
			}
		}
		if len(pending) == waiting {
			allowed = append(allowed, name)
		}
	}
	return allowed, pending
}

// pendingPreloads lists those that wait under any scan interpreter that a launch could choose.
func (s *Survey) pendingPreloads(ctx context.Context) (pending []trust.Pending) {
	if len(s.Settings.Preload) == 0 {
		return nil
	}
	var scans []*Python
	for _, l := range s.Launchers {
		if l.Flaw == nil && (l.Origin != FromDownload || len(scans) == 0) {
			python, _ := s.ProbeInterpreter(ctx, s.ScanFor(l)) // nil if it is unknown, broken or unapproved
			scans = append(scans, python)
		}
	}
	if len(scans) == 0 {
		scans = append(scans, nil)
	}
	for _, scan := range slices.Compact(scans) {
		_, waiting := s.preloads(ctx, scan)
		pending = append(pending, waiting...)
	}
	return pending
}
