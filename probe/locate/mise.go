package locate

import (
	"cmp"
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe/library/document"
)

// Mise names a virtualenv or a Python version in mise.toml.
const Mise Manager = "mise"

func miseManager() manager {
	return manager{name: Mise, claims: miseClaims, hasShims: true}
}

// miseFiles are in mise's order of precedence.
var miseFiles = []string{
	".mise.local.toml", "mise.local.toml", ".mise.toml", "mise.toml",
	"mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml",
}

func miseClaims(f *folder) (claims []claim) {
	for _, file := range miseFiles {
		if top, _, _ := strings.Cut(file, "/"); !f.has(top) {
			continue
		}
		config := f.toml(f.path(file))
		if version := textOr(firstWith(config.Get("tools"), "python"), "version"); len(claims) == 0 && isPlainName(version) {
			claims = f.misePython(file, version)
		}
		if venv := firstWith(config.Get("env"), "_", "python", "venv"); venv.Exists() {
			var python string
			if len(claims) > 0 {
				python = claims[0].Python
			}
			return append(f.miseVenv(file, venv, python), claims...)
		}
	}
	return claims
}

// miseVenv claims the virtualenv in [env]. python is the one in [tools], if that is installed.
func (f *folder) miseVenv(file string, venv document.Node, python string) []claim {
	path := strings.ReplaceAll(strings.ReplaceAll(textOr(venv, "path"), "{{ ", "{{"), " }}", "}}")
	path = strings.NewReplacer("{{config_root}}", ".", "{{cwd}}", ".", "{{env.HOME}}", "~").Replace(path)
	if path == "" || strings.Contains(path, "{{") || strings.Contains(path, "{%") {
		f.skip(f.path(file), "only mise could tell where its virtualenv is")
		return nil
	}
	root := resolve(f.Host, f.dir, path)
	spec := claimSpec{
		manager: Mise, rank: bySetting, ifMissing: missingBySetting, marker: file, pointer: f.path(file),
		source: "the virtualenv that " + file + " names",
	}
	// Having mise create it would need `mise trust`, and run the file's hooks and scripts unread.
	spec.create = f.createFilled(python, root)
	return f.expect(root, spec)
}

// misePython claims the Python in [tools]. mise links each prefix, such as 3.12, to its newest install.
func (f *folder) misePython(file, version string) []claim {
	data := xdgDir(f.Host, "XDG_DATA_HOME", ".local/share")
	if f.OS == host.Windows {
		data = f.UserDataDir()
	}
	root := filepath.Join(f.DirFrom("MISE_DATA_DIR", filepath.Join(data, "mise")), "installs", "python", version)
	e := Inspect(f.Host, interpreterIn(f.Host, root))
	if e.Fault != nil {
		return nil
	}
	return f.claim(e, claimSpec{manager: Mise, rank: interpreterOnly, source: "the Python that " + file + " names"})
}

// firstWith descends through tables, any of which may be a list. In a list, the first item that has the keys counts.
func firstWith(value document.Node, keys ...string) document.Node {
	for _, item := range value.Items() {
		if len(keys) == 0 {
			return item
		}
		if found := firstWith(item.Get(keys[0]), keys[1:]...); found.Exists() {
			return found
		}
	}
	return document.Node{}
}

// textOr returns a string as it is, and from a table the string under key.
func textOr(value document.Node, key string) string {
	return cmp.Or(value.Text(), value.Get(key).Text())
}
