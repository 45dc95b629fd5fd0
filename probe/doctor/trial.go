package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"lcp-configure/probe"
)

// unknownVersion is what lcp says of a package whose metadata it cannot find.
const unknownVersion = "0.0.0"

// trial is the scan of one package.
type trial struct {
	name, installed string
	resolution
}

func (t trial) matches() bool { return t.loaded() && t.version == t.installed && t.symbols > 1 }

// missed reports whether the answer came from another environment than this interpreter's.
func (t trial) missed(python *probe.Python) bool {
	if t.loaded() {
		return t.version != t.installed && t.version != unknownVersion
	}
	return strings.Contains(t.refusal, "not importable") && !strings.Contains(t.refusal, "("+python.Prefix+string(filepath.Separator))
}

func (t trial) String() string {
	switch {
	case t.death != nil:
		return t.name + ": " + t.death.Summary
	case t.refusal != "":
		return clip(t.refusal)
	}
	return fmt.Sprintf("%s: %s is installed; the server gave %s, from %s, with %d symbols", t.name, t.installed, t.version, t.source, t.symbols)
}

func (s *server) try(ctx context.Context, installed *inventory, name string, timeout time.Duration) trial {
	pkg, _ := installed.provider(name)
	return trial{name: name, installed: pkg.Version, resolution: s.resolve(ctx, name, timeout)}
}
