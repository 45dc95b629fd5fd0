package library_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lcp-configure/probe/library"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// install writes a distribution whose files each hold their own path, so that longer paths are larger.
func install(t *testing.T, site, name, version string, files ...string) {
	t.Helper()
	var record strings.Builder
	for _, file := range files {
		write(t, filepath.Join(site, file), "# "+file)
		fmt.Fprintf(&record, "%s,,%d\n", file, len(file)+2)
	}
	info := filepath.Join(site, strings.ReplaceAll(name, "-", "_")+"-"+version+".dist-info")
	write(t, filepath.Join(info, "METADATA"), "Name: "+name+"\nVersion: "+version+"\n\nVersion: 9 is in the description\n")
	write(t, filepath.Join(info, "RECORD"), record.String())
}

func newSite(t *testing.T) string { return filepath.Join(t.TempDir(), "site-packages") }

func anyName(string) bool { return true }

func TestNamesMeanWhatPythonWouldImport(t *testing.T) {
	site, project := newSite(t), t.TempDir()
	install(t, site, "PyYAML", "6.0.3", "yaml/__init__.py", "_yaml/__init__.py")
	install(t, site, "typing-extensions", "4.1", "typing_extensions.py")
	install(t, site, "protobuf", "7.0", "google/protobuf/__init__.py", "google/_upb/_message.abi3.so")
	install(t, site, "google-auth", "2.0", "google/auth/__init__.py", "google/oauth2/__init__.py", "google/oauth2/more.py")
	install(t, site, "big-kit", "3.0", "small.py", "large/__init__.py", "tests/__init__.py", "tests/very_long_name_of_a_test.py")
	write(t, filepath.Join(site, "gone", "__pycache__", "x.cpython-312.pyc"), "")
	write(t, filepath.Join(site, "copied.py"), "")
	for _, file := range []string{"yaml.py", "pyyaml.py", "google.py", "shop/__init__.py", "notes/todo.md"} {
		write(t, filepath.Join(project, file), "")
	}
	index := library.Read(library.Python{SearchPath: []string{site}, Sources: []string{project}})
	for asked, want := range map[string]struct {
		name, version string
		kind          library.Kind
	}{
		"yaml":              {"yaml", "6.0.3", library.Installed},
		"pyyaml":            {"yaml", "6.0.3", library.Installed},
		"YAML":              {"yaml", "6.0.3", library.Installed},
		"yaml.cyaml":        {"yaml.cyaml", "6.0.3", library.Installed},
		"Typing.Extensions": {"typing_extensions", "4.1", library.Installed},
		"protobuf":          {"google.protobuf", "7.0", library.Installed},
		"google.protobuf":   {"google.protobuf", "7.0", library.Installed},
		"google-auth":       {"google.auth", "2.0", library.Installed},
		"google":            {"google", "", library.Installed},
		"big_kit":           {"large", "3.0", library.Installed},
		"copied":            {"copied", "", library.Installed},
		"shop":              {"shop", "", library.Local},
		"notes":             {"notes", "", library.Absent},
		"gone":              {"gone", "", library.Absent},
		"../yaml":           {"../yaml", "", library.Absent},
	} {
		if got := index.Find(asked, anyName); got.Name != want.name || got.Version() != want.version || got.Kind != want.kind || got.Conflict != "" {
			t.Errorf("%s: got %+v at version %q, want %+v", asked, got, got.Version(), want)
		}
	}
	if got := index.Find("big-kit", func(name string) bool { return name == "small" }); got.Name != "small" {
		t.Errorf("with only its second name allowed, got %s", got.Name)
	}
	if kit, _ := index.Distribution("BIG.KIT"); !slices.Equal(kit.Imports, []string{"large", "small"}) {
		t.Errorf("got the import names %q", kit.Imports)
	}
}

func TestAnEditableInstallsModuleIsNotGuessedBlindly(t *testing.T) {
	for dist, want := range map[string]string{"my-shop": "shop", "acme-tax": "acme.tax", "unlike": "unlike"} {
		site, checkout := newSite(t), filepath.Join(t.TempDir(), "python-packages")
		for _, module := range []string{"migrations", "shop", "acme/tax"} {
			write(t, filepath.Join(checkout, module, "__init__.py"), "")
		}
		install(t, site, dist, "3.1", "editable.pth")
		write(t, filepath.Join(site, "editable.pth"), checkout)
		origin := fmt.Sprintf(`{"url": "file:///%s", "dir_info": {"editable": true}}`, strings.TrimPrefix(filepath.ToSlash(checkout), "/"))
		write(t, filepath.Join(site, strings.ReplaceAll(dist, "-", "_")+"-3.1.dist-info", "direct_url.json"), origin)
		got := library.Read(library.Python{SearchPath: []string{site, checkout}}).Find(dist, anyName)
		if found := want != dist; got.Name != want || found != (got.Kind == library.Local && got.Version() == "3.1") {
			t.Errorf("%s gave %+v", dist, got)
		}
	}
}

func TestAFingerprintFollowsContentAndNotPlace(t *testing.T) {
	key := func(change func(site string)) string {
		site := newSite(t)
		install(t, site, "demo", "1.0", "demo/__init__.py")
		install(t, site, "base", "1.0", "base.py")
		write(t, filepath.Join(site, "demo-1.0.dist-info", "METADATA"), "Name: demo\nVersion: 1.0\nRequires-Dist: base>=1\nRequires-Dist: fast; extra == 'fast'\n")
		change(site)
		index := library.Read(library.Python{Version: "3.12.1", SearchPath: []string{site}})
		return index.Fingerprint(index.Find("demo", anyName)).Key
	}
	plain := key(func(string) {})
	for name, c := range map[string]struct {
		change func(site string)
		counts bool
	}{
		"nothing":                {func(string) {}, false},
		"an unrelated install":   {func(site string) { install(t, site, "other", "1.0", "other.py") }, false},
		"bytecode":               {func(site string) { write(t, filepath.Join(site, "demo", "__pycache__", "x.pyc"), "") }, false},
		"an edit":                {func(site string) { write(t, filepath.Join(site, "demo", "__init__.py"), "x = 1") }, true},
		"a new module":           {func(site string) { write(t, filepath.Join(site, "demo", "sub", "new.py"), "") }, true},
		"an edited dependency":   {func(site string) { write(t, filepath.Join(site, "base.py"), "x = 1") }, true},
		"an optional dependency": {func(site string) { install(t, site, "fast", "1.0", "fast.py") }, true},
	} {
		if changed := key(c.change) != plain; changed != c.counts {
			t.Errorf("%s: the key changed: %v", name, changed)
		}
	}
}

func TestTheStoreDropsWhatWasUsedLongestAgo(t *testing.T) {
	dir := t.TempDir()
	store, scan := library.Store{Dir: filepath.Join(dir, "scans"), MaxSize: 25}, write(t, filepath.Join(dir, "scan"), "ten bytes.")
	for i, key := range []string{"used", "unused"} {
		if err := store.Put(key, scan); err != nil {
			t.Fatal(err)
		}
		_ = os.Chtimes(filepath.Join(store.Dir, key+library.ManifestSuffix), time.Time{}, time.Now().Add(time.Duration(i-9)*time.Hour))
	}
	store.Get("used", filepath.Join(dir, "copy"))
	_ = store.Put("new", scan)
	if !store.Has("used") || !store.Has("new") || store.Has("unused") {
		t.Errorf("it holds used: %v, new: %v, unused: %v", store.Has("used"), store.Has("new"), store.Has("unused"))
	}
}

func TestManyServersMakeOneScan(t *testing.T) {
	dir := t.TempDir()
	store, scan := library.Store{Dir: dir, MaxSize: 1 << 20}, write(t, filepath.Join(t.TempDir(), "scan"), "x")
	scans := make(chan bool, 8)
	var servers sync.WaitGroup
	for range cap(scans) {
		servers.Go(func() {
			defer store.Lock(t.Context(), "key")()
			if !store.Has("key") {
				scans <- store.Put("key", scan) == nil
			}
		})
	}
	servers.Wait()
	if len(scans) != 1 {
		t.Errorf("%d scans", len(scans))
	}
}

func TestSetVersionChangesOnlyTheHeader(t *testing.T) {
	symbols := strings.Repeat(`"version": "0.0.0", `, 20_000)
	manifest := func(version string) string {
		return `{"manifest": {"schema_version": "1.0", "library": {"version": "` + version + `"}}, "symbols": {` + symbols + `"x": 1}}`
	}
	var zipped strings.Builder
	writer := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(writer, manifest("0.0.0"))
	_ = writer.Close()
	from := write(t, filepath.Join(t.TempDir(), "from"), zipped.String())
	if err := library.SetVersion(from, from+".new", "6.0.3"); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(from + ".new")
	reader, err := gzip.NewReader(strings.NewReader(string(data)))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := io.ReadAll(reader); string(got) != manifest("6.0.3") {
		t.Errorf("got %.200s", got)
	}
}
