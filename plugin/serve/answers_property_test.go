package serve_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

// TestAnswersEqualAFreshScan changes the environment at random, and holds each answer against what Python imports then.
func TestAnswersEqualAFreshScan(t *testing.T) {
	t.Parallel()
	for way, arrange := range standIns {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(way, ", seed ", seed), func(t *testing.T) {
				t.Parallel()
				changeAtRandom(t, arrange(t), rand.New(rand.NewPCG(seed, 13)), 40)
			})
		}
	}
}

const freshScan = `import importlib, sys
try:
    print(*sorted(name for name, value in vars(importlib.import_module(sys.argv[1])).items() if callable(value)))
except ImportError:
    pass`

func changeAtRandom(t *testing.T, s setUp, random *rand.Rand, steps int) {
	t.Helper()
	names := []string{"alpha", "beta", "shop"}
	// Few names and versions, so that earlier states return and their stored scans are used.
	function := func() string { return fmt.Sprint("f", random.IntN(3)) }
	editable := s.Write(s.installEditable("shop", "../checkout"), "def f0(): ...\n")
	a, resolved := s.connect(), map[string]bool{}
	var history []string
	for range steps {
		name, roll := names[random.IntN(2)], random.IntN(100)
		switch {
		case roll < 30:
			s.install(name, fmt.Sprint(1+random.IntN(2), ".0"), function())
		case roll < 40:
			s.venv.Uninstall(name)
		case roll < 60:
			name = "shop"
			s.Write(editable, fmt.Sprintf("try:\n    import alpha\n    exec('def has_%%s(): ...' %% dir(alpha)[-1])\nexcept ImportError:\n    pass\ndef %s(): ...\n", function()))
		case roll < 70:
			if installed, _ := filepath.Glob(filepath.Join(s.venv.Site, name, "__init__.py")); len(installed) > 0 {
				s.Write(installed[0], "def "+function()+"(): ...\n")
			}
		case roll < 80:
			a.Close()
			a, resolved = s.connect(), map[string]bool{}
		}
		asked := names[random.IntN(len(names))]
		history = append(history, fmt.Sprint(roll, " ", name, ", then ", asked))
		if !resolved[asked] || random.IntN(2) == 0 {
			resolved[asked] = a.Resolve(asked).Get("status").Str == "loaded"
		}
		want, got := s.Output(s.venv.Python, "-B", "-c", freshScan, asked), a.functions(asked)
		if want == "" && !strings.Contains(got, "not installed") || want != "" && got != want {
			t.Fatalf("%s: want %q, got %s after:\n%s", asked, want, got, strings.Join(history, "\n"))
		}
	}
}
