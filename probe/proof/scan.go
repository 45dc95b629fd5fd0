package proof

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"lcp-configure/probe"
)

// UnknownVersion is what lcp says of a package whose metadata it cannot find.
const UnknownVersion = "0.0.0"

// Scan is the scan of one package.
type Scan struct {
	Name, Installed string
	Resolution
}

// Matches reports whether the server described the installed version.
func (t Scan) Matches() bool { return t.Loaded() && t.Version == t.Installed && t.Symbols > 1 }

// WrongEnvironment reports whether the answer came from another environment than this interpreter's.
func (t Scan) WrongEnvironment(python *probe.Python) bool {
	if t.Loaded() {
		return t.Version != t.Installed && t.Version != UnknownVersion
	}
	return strings.Contains(t.Refusal, "not importable") && !strings.Contains(t.Refusal, "("+python.Prefix+string(filepath.Separator))
}

func (t Scan) String() string {
	switch {
	case t.Failure != nil:
		return t.Name + ": " + t.Failure.Summary
	case t.Refusal != "":
		return fmt.Sprintf("%.240s", t.Refusal)
	}
	return fmt.Sprintf("%s: %s is installed; the server gave %s, from %s, with %d symbols", t.Name, t.Installed, t.Version, t.Source,
		t.Symbols)
}

// Scan resolves an installed package.
func (s *Server) Scan(ctx context.Context, installed *Inventory, name string, timeout time.Duration) Scan {
	pkg, _ := installed.Provider(name)
	return Scan{Name: name, Installed: pkg.Version, Resolution: s.Resolve(ctx, name, timeout)}
}
