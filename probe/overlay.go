package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lcp-configure/probe/library"
	"lcp-configure/probe/proc"
)

// hiddenByOverlay names a package of the scan environment that "uv run --with lcp" replaces with
// lcp's own dependency, for an lcp that scans in its own process. It is empty if there is none.
func (p Plan) hiddenByOverlay(ctx context.Context) string {
	if p.Launcher.Origin != FromDownload || p.Launcher.Env.Python == "" || p.ScanPython == nil {
		return ""
	}
	p.ReadOnly = true
	command := p.Command()
	uvRun := p.Launcher.Argv[:len(p.Launcher.Argv)-1]
	command.Argv = slices.Concat(uvRun, []string{"python", "-c", pythonScript})
	overlay, answered := parsePython(proc.Run(ctx, command, proc.Options{Timeout: importTimeout}))
	if !answered {
		return "its own dependencies in place of the project's"
	}
	layers := slices.DeleteFunc(overlay.SearchPath, func(dir string) bool { return slices.Contains(p.ScanPython.SearchPath, dir) })
	project := library.Read(library.Python{SearchPath: p.ScanPython.SearchPath})
	for _, own := range library.Read(library.Python{SearchPath: layers}).Distributions() {
		for _, name := range own.Imports {
			if installed := project.Find(name, p.Exposes); installed.Kind != library.Absent && installed.Version() != own.Version {
				return fmt.Sprintf("its own %s and not the project's %s", name, cmp.Or(installed.Version(), "copy"))
			}
		}
	}
	return ""
}
