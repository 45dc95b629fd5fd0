package locate

import (
	"cmp"
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/probe/library/document"
)

// editorsManager reads the settings of editors and type checkers, which name environments that others made.
func editorsManager() manager {
	return manager{name: "editor", claims: editorClaims}
}

// editorSetting is a path, as written in a file, of an interpreter or an environment.
type editorSetting struct{ file, path string }

func editorClaims(f *folder) (claims []claim) {
	for _, setting := range slices.Concat(f.editorSettings(), f.typeCheckerSettings()) {
		e, found := f.inspectSetting(setting.path)
		if !found {
			continue // such files are shared, and often name a colleague's path
		}
		spec := claimSpec{rank: byEditor, source: "the environment that " + setting.file + " names", pointer: f.path(setting.file)}
		if e.Layout == BaseInstall || e.Layout == CondaPrefix && f.isCondaBase(e.Root) {
			spec.rank, spec.source = interpreterOnly, "the Python that "+setting.file+" names"
		}
		claims = append(claims, f.claim(e, spec)...)
	}
	return claims
}

// inspectSetting describes the working environment or interpreter at a path. A bare command such as python3 names none.
func (f *folder) inspectSetting(path string) (e Env, found bool) {
	if path == "" {
		return Env{}, false
	}
	path = strings.NewReplacer(
		"${workspaceFolder}", f.dir, "${workspaceRoot}", f.dir, "${workspaceFolderBasename}", filepath.Base(f.dir),
		"${userHome}", f.Home(), "${env:HOME}", f.Home(), "${env:USERPROFILE}", f.Home(), "${env:WORKON_HOME}", f.Getenv("WORKON_HOME"),
		"${pathSeparator}", "/", "${/}", "/", "$PROJECT_DIR$", f.dir, "$USER_HOME$", f.Home(), "$MYPY_CONFIG_FILE_DIR", f.dir, `\`, "/",
	).Replace(path)
	path = resolve(f.Host, f.dir, path)
	// The interpreter's own name is dropped, so that a setting written on another system serves.
	for _, root := range []string{path, prefixOf(path)} {
		if e, found = inspectRoot(f.Host, root); found && (root == path || strings.HasPrefix(filepath.Base(path), "py")) {
			return e, e.Fault == nil
		}
	}
	e = Inspect(f.Host, path)
	return e, e.Fault == nil && !e.Shim && strings.HasPrefix(filepath.Base(path), "py")
}

func (f *folder) editorSettings() (settings []editorSetting) {
	vscode := func(file string, root document.Node) {
		path := cmp.Or(root.Get("python.defaultInterpreterPath").Text(), root.Get("python.pythonPath").Text())
		settings = append(settings, editorSetting{file, path})
	}
	vscode(".vscode/settings.json", f.jsonFile(".vscode/settings.json"))
	for _, entry := range f.entries {
		if filepath.Ext(entry.Name()) == ".code-workspace" {
			vscode(entry.Name(), f.jsonFile(entry.Name()).Get("settings"))
		}
	}
	for _, server := range f.jsonFile(".zed/settings.json").Get("lsp").Members() {
		options := server.Get("settings")
		path := cmp.Or(options.Get("python", "pythonPath").Text(), options.Get("python.pythonPath").Text())
		settings = append(settings, editorSetting{".zed/settings.json", path})
	}
	if f.has(".idea") {
		settings = append(settings, editorSetting{".idea/misc.xml", f.pycharmInterpreter()})
	}
	return settings
}

func (f *folder) typeCheckerSettings() (settings []editorSetting) {
	add := func(file string, paths ...string) { settings = append(settings, editorSetting{file, cmp.Or(paths...)}) }
	pyright := func(root document.Node) string {
		if venv := root.Get("venv").Text(); venv != "" {
			return cmp.Or(root.Get("venvPath").Text(), ".") + "/" + venv
		}
		return ""
	}
	pyrefly := func(root document.Node) string {
		return cmp.Or(root.Get("python-interpreter-path").Text(), root.Get("python-interpreter").Text())
	}
	add("pyrightconfig.json", pyright(f.jsonFile("pyrightconfig.json")))
	add("ty.toml", f.tomlFile("ty.toml").Get("environment", "python").Text())
	add("pyrefly.toml", pyrefly(f.tomlFile("pyrefly.toml")))
	add("pyproject.toml", pyright(f.tool("pyright")), pyright(f.tool("basedpyright")), f.tool("ty", "environment", "python").Text(),
		pyrefly(f.tool("pyrefly")), f.tool("mypy", "python_executable").Text())
	for _, file := range []string{"mypy.ini", ".mypy.ini", "setup.cfg"} {
		if f.has(file) {
			add(file, document.ParseINI(f.text(f.path(file)))["mypy"]["python_executable"]...)
		}
	}
	return settings
}

// jsonFile reads one of the folder's files, which may have comments and trailing commas.
func (f *folder) jsonFile(name string) document.Node {
	if top, _, _ := strings.Cut(name, "/"); !f.has(top) {
		return document.Node{}
	}
	return f.document(f.path(name), document.ParseJSONC)
}

// pycharmInterpreter looks up the SDK that the project names in the table of the user's newest PyCharm that has it.
func (f *folder) pycharmInterpreter() string {
	var project struct {
		Components []struct {
			SDK string `xml:"project-jdk-name,attr"`
		} `xml:"component"`
	}
	_ = xml.Unmarshal([]byte(f.text(f.path(".idea", "misc.xml"))), &project) // a malformed file names nothing
	for _, component := range project.Components {
		if component.SDK != "" {
			return f.pycharmSDK(component.SDK)
		}
	}
	return ""
}

func (s *search) pycharmSDK(name string) string {
	type attribute struct {
		Value string `xml:"value,attr"`
	}
	products := filepath.Join(s.UserConfigDir(), "JetBrains")
	for _, product := range slices.Backward(s.names(products)) {
		var table struct {
			SDKs []struct {
				Name attribute `xml:"name"`
				Home attribute `xml:"homePath"`
			} `xml:"component>jdk"`
		}
		_ = xml.Unmarshal([]byte(s.text(filepath.Join(products, product, "options", "jdk.table.xml"))), &table) // as above
		for _, sdk := range table.SDKs {
			if sdk.Name.Value == name {
				return sdk.Home.Value
			}
		}
	}
	return ""
}
