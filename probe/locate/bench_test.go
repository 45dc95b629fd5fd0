package locate_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

// scale runs a benchmark at a size and at a tenth of it. Compare the two.
func scale(b *testing.B, size int, prepare func(m *machine, n int) (work func() bool)) {
	for _, n := range []int{size / 10, size} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			work := prepare(newMachine(b, host.Linux, nil, nil), n)
			for b.Loop() {
				if !work() {
					b.Fatal("wrong result")
				}
			}
		})
	}
}

func (m *machine) repeat(n int, pattern, text string) {
	for i := range n {
		m.add(files{fmt.Sprintf(pattern, i): text})
	}
}

func (m *machine) finds(count int) func() bool {
	return func() bool { return len(locate.Find(m.Host, m.project).Envs) == count }
}

func BenchmarkEnvironmentsInTheProject(b *testing.B) {
	scale(b, 200, func(m *machine, n int) func() bool {
		m.repeat(n, "env%d", "venv")
		return m.finds(n)
	})
}

func BenchmarkEnvironmentsOfOtherProjects(b *testing.B) {
	scale(b, 200, func(m *machine, n int) func() bool {
		m.repeat(n, "~/.cache/pypoetry/virtualenvs/other-%08d-py3.12", "venv")
		m.add(with("poetry.lock", files{poetryEnv + "3.12": "venv"}))
		return m.finds(1)
	})
}

func BenchmarkPathEntries(b *testing.B) {
	scale(b, 60, func(m *machine, n int) func() bool {
		m.repeat(n, "~/e%d", "venv")
		dirs, _ := filepath.Glob(m.path("~/e*/bin"))
		h := m.With("PATH", strings.Join(dirs, string(filepath.ListSeparator)))
		return func() bool { return len(locate.PathPythons(h)) == n }
	})
}

func BenchmarkInstalled(b *testing.B) {
	for _, c := range []struct {
		name string
		work func(sites []string, n int) bool
	}{
		{"Stamp", func(sites []string, _ int) bool { return locate.InstalledStamp(sites) != "" }},
		{"Lookup", func(sites []string, _ int) bool { _, found := locate.Installed(sites, "lcp"); return !found }},
		{"Packages", func(sites []string, n int) bool { return len(locate.Packages(sites)) == n }},
	} {
		b.Run(c.name, func(b *testing.B) {
			scale(b, 1000, func(m *machine, n int) func() bool {
				m.repeat(n, "site-packages/pkg%d/__init__.py", "")
				m.repeat(n, "site-packages/pkg%d-1.0.dist-info/RECORD", strings.Repeat("pkg/module.py,sha256=x,1000\n", 50))
				return func() bool { return c.work([]string{m.path("site-packages")}, n) }
			})
		})
	}
}

// The environment is in a sub-project, which is the longest search.
func BenchmarkProjectFiles(b *testing.B) {
	for _, c := range []struct {
		name string
		path func(i int) string
	}{
		{"AtTheTop", func(i int) string { return fmt.Sprint("file", i) }},
		{"InOneFolder", func(i int) string { return fmt.Sprint("data/file", i) }},
		{"InManyFolders", func(i int) string { return fmt.Sprint("lib/part", i/100, "/file", i) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			scale(b, 100_000, func(m *machine, n int) func() bool {
				for i := range n {
					m.write(filepath.Join(m.project, c.path(i)), "")
				}
				m.add(files{"backend/.venv": "venv"})
				return m.finds(1)
			})
		})
	}
}
