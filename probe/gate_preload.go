package probe

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe/trust"
)

// preloads splits the configured preloads into those that may be imported and those that wait.
func (s *Survey) preloads(ctx context.Context, scan *Python) (allowed []string, pending []trust.Hold) {
	if !s.configIsProjects() || len(s.Settings.Preload) == 0 {
		return s.Settings.Preload, nil
	}
	gate, dirs := s.Gate(), s.importDirs(scan)
	for _, name := range s.Settings.Preload {
		waiting := len(pending)
		for _, module := range projectModules(name, dirs, scan) {
			if request := gate.Module(ctx, module, s.configNames()...); request != nil {
				pending = append(pending, *request)
			}
		}
		if len(pending) == waiting {
			allowed = append(allowed, name)
		}
	}
	return allowed, pending
}

// pendingPreloads lists those that wait under any scan interpreter that a launch could choose.
func (s *Survey) pendingPreloads(ctx context.Context) (pending []trust.Hold) {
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

// importDirs lists where a scan looks for a name, in order: the project's folder comes last.
func (s *Survey) importDirs(scan *Python) (dirs []string) {
	for _, entry := range filepath.SplitList(serverEnv(s.Host, s.Dir).Getenv("PYTHONPATH")) { // probes leave the project's entries out
		dirs = append(dirs, pathFrom(s.Dir, entry))
	}
	if scan != nil {
		dirs = append(dirs, scan.SearchPath...)
	}
	return append(dirs, s.Dir, filepath.Join(s.Dir, "src"), s.Project.Root, filepath.Join(s.Project.Root, "src"))
}

// projectModules lists the files and folders that a name may import, except those that
// are installed in the scan environment, which is gated as a whole.
func projectModules(name string, dirs []string, scan *Python) []string {
	top, _, _ := strings.Cut(name, ".")
	var namespaces, modules []string
	for i, dir := range dirs {
		if slices.Contains(dirs[:i], dir) {
			continue
		}
		found, namespace := trust.FindModule(dir, top)
		modules = append(modules, found...)
		if namespace != "" {
			namespaces = append(namespaces, namespace)
		}
		if len(found) > 0 && scan != nil && slices.Contains(scan.SearchPath, dir) {
			namespaces = nil
			break
		}
	}
	return slices.DeleteFunc(append(modules, namespaces...), func(path string) bool { return scan != nil && isInstalledIn(scan.Prefix, path) })
}

func isInstalledIn(prefix, path string) bool {
	return slices.ContainsFunc([]string{"lib", "lib64", "Lib"}, func(lib string) bool { return host.Within(filepath.Join(prefix, lib), path) })
}
