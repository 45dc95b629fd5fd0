//go:build real

package locate_test

import (
	"path/filepath"
	"testing"

	"lcp-configure/probe/locate"
)

func TestRealEnvironmentsShowWhereTheyWereMade(t *testing.T) {
	t.Parallel()
	const condaCreate = ` create --yes --override-channels --channel "$CHANNEL" --prefix ./env python`
	for name, c := range map[string]struct{ program, create, root string }{
		"venv":           {program: "uv", create: "python3 -m venv --without-pip 'my env'", root: "my env"},
		"uv":             {program: "uv", create: "uv venv", root: ".venv"},
		"uv relocatable": {program: "uv", create: "uv venv --relocatable", root: ".venv"},
		"virtualenv":     {program: "poetry", create: "poetry init -n; POETRY_VIRTUALENVS_IN_PROJECT=1 poetry run true", root: ".venv"},
		"conda":          {program: "conda", create: `CONDA_PKGS_DIRS="$HOME/pkgs" conda` + condaCreate, root: "env"},
		"micromamba":     {program: "micromamba", create: "micromamba" + condaCreate, root: "env"},
		"pixi":           {program: "pixi", create: `pixi init --channel "$CHANNEL"; pixi add python`, root: ".pixi/envs/default"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t, c.program)
			l.Setenv("CHANNEL", l.condaChannel())
			l.sh(".", c.create)
			for _, step := range []struct{ line, project string }{
				{line: "true", project: "project"},
				{line: "cp -a project copy", project: "copy"},
				{line: "cp -r project plain", project: "plain"},
				{line: "mv project renamed", project: "renamed"},
				{line: "cp -a renamed second", project: "second"},
			} {
				l.sh(l.Root, step.line)
				project := filepath.Join(l.Root, step.project)
				if !locate.MadeHere(l.Host(), project, filepath.Join(project, c.root)) {
					t.Errorf("after %q, it does not count as made here", step.line)
				}
			}
			l.sh(l.Root, "tar -cf archive.tar -C renamed .; rm -rf copy plain renamed second home")
			other := newLab(t)
			other.sh(".", "tar -xf "+filepath.Join(l.Root, "archive.tar"))
			if locate.MadeHere(other.Host(), other.Project, other.Path(c.root)) {
				t.Error("unpacked for another user, it counts as made here")
			}
		})
	}
}
