//go:build unix

package host

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestIsStubWithoutTools(t *testing.T) {
	t.Parallel()
	const (
		tools = "Library/Developer/CommandLineTools/usr/bin/"
		xcode = "Applications/Xcode.app/Contents/Developer/usr/bin/"
	)
	for name, test := range map[string]struct {
		program      string
		files        []string
		links        map[string]string
		developerDir string
		want         bool
	}{
		"no tools":              {program: "usr/bin/git", want: true},
		"Command Line Tools":    {program: "usr/bin/git", files: []string{tools + "git"}},
		"Xcode":                 {program: "usr/bin/python3", files: []string{xcode + "python3"}},
		"tools that lack it":    {program: "usr/bin/python3", files: []string{tools + "git"}, want: true},
		"Homebrew's":            {program: "opt/homebrew/bin/git", files: []string{"opt/homebrew/bin/git"}},
		"a real system program": {program: "usr/bin/env"},
		"a link to the stub":    {program: "venv/bin/python", links: map[string]string{"venv/bin/python": "usr/bin/python3"}, want: true},
		"a selected folder": {
			program: "usr/bin/git", files: []string{"beta/usr/bin/git"}, links: map[string]string{"var/db/xcode_select_link": "beta"},
		},
		"a selected folder that is gone": {
			program: "usr/bin/git", files: []string{tools + "git"}, links: map[string]string{"var/select/developer_dir": "gone"}, want: true,
		},
		"DEVELOPER_DIR names an app": {
			program: "usr/bin/git", files: []string{"B.app/Contents/Developer/usr/bin/git"}, developerDir: "B.app",
		},
		"DEVELOPER_DIR is gone": {program: "usr/bin/git", files: []string{tools + "git"}, developerDir: "gone", want: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			var err error
			place := func(name string) string {
				path := filepath.Join(root, name)
				err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755))
				return path
			}
			for _, file := range append(test.files, "usr/bin/git", "usr/bin/python3", "usr/bin/env") {
				err = errors.Join(os.WriteFile(place(file), nil, 0o755), err)
			}
			for link, target := range test.links {
				err = errors.Join(os.Symlink(filepath.Join(root, target), place(link)), err)
			}
			if err != nil {
				t.Fatal(err)
			}
			mac := New(MacOS, nil)
			if test.developerDir != "" {
				mac = mac.With("DEVELOPER_DIR", filepath.Join(root, test.developerDir))
			}
			program := filepath.Join(root, test.program)
			if got := mac.isStubWithoutTools(root, program); got != test.want {
				t.Errorf("got %v", got)
			}
			if New(Linux, nil).isStubWithoutTools(root, program) {
				t.Error("it is a stub on Linux")
			}
		})
	}
}
