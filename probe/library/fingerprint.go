package library

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/library/declared"
)

const (
	// maxHashedSize keeps a lookup quick: a larger file is known by its RECORD, or by its size and time.
	maxHashedSize = 1 << 20
	// maxWatchedFiles bounds the installed files that every tool call checks, the library's own first.
	maxWatchedFiles = 500
)

// Fingerprint stands for all that a library's scan depends on, wherever it is installed:
// its files, those of its installed dependencies, and the Python.
type Fingerprint struct {
	Key string
	// HasLocalCode says that the library, or one of its dependencies, is Local.
	HasLocalCode bool
	// Covers is false if no file of the library was found, so that the key says nothing of its code.
	Covers bool

	// own are all local code and the first installed files; rest are the others.
	own, rest Snapshot
}

// Edited reports whether any local code, or one of the first few hundred installed files, may have changed.
// Whatever an installer changes shows in Index.Changed.
func (f *Fingerprint) Edited() bool { return f.own.Changed() }

// RestEdited reports whether any other file that counts may have changed.
func (f *Fingerprint) RestEdited() bool { return f.rest.Changed() }

// Fingerprint reads the state of a library's files, and of its dependencies'.
func (x *Index) Fingerprint(l Library) *Fingerprint {
	return walker{index: x, dependencies: true}.run(l)
}

// OwnFingerprint leaves the dependencies out.
func (x *Index) OwnFingerprint(l Library) *Fingerprint { return walker{index: x}.run(l) }

func (w walker) run(l Library) *Fingerprint {
	w.result, w.facts, w.seen = &Fingerprint{}, map[string]string{}, map[any]bool{}
	w.facts["python"] = w.index.python.Version + " " + runtime.GOOS + " " + runtime.GOARCH
	w.facts["library"] = fmt.Sprint(l.Name, " ", l.Kind, " ", l.Version())
	w.result.Covers = l.Kind == Standard || slices.ContainsFunc(l.Paths, host.Exists)
	w.addLibrary(l, true)
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(w.facts)) {
		fmt.Fprintf(digest, "%s\x00%s\x00", name, w.facts[name])
	}
	w.result.Key = hex.EncodeToString(digest.Sum(nil)[:16])
	return w.result
}

// walker gathers the facts of one fingerprint. None holds an absolute path, so that scans are shared.
type walker struct {
	index        *Index
	dependencies bool
	first        *Distribution // that of the library which was asked for
	result       *Fingerprint
	facts        map[string]string
	seen         map[any]bool // distributions, paths and import names
}

func (w *walker) firstVisit(thing any) bool {
	first := !w.seen[thing]
	w.seen[thing] = true
	return first
}

func (w *walker) addLibrary(l Library, asked bool) {
	if l.Kind == Standard {
		return
	}
	if asked {
		w.first = l.Distribution
	}
	if l.Distribution != nil {
		w.addDistribution(l.Distribution, asked)
	}
	for _, path := range l.Paths {
		w.addTree(l.Name, path, tree{local: l.Kind == Local, followImports: asked})
	}
}

// addDistribution follows optional requirements only with extras, as for the library that was
// asked for: there they decide which of its modules can be imported.
func (w *walker) addDistribution(d *Distribution, extras bool) {
	if !w.firstVisit(d) {
		return
	}
	w.facts["distribution "+declared.NormalName(d.Name)] = d.Version
	files, written := d.record()
	for _, module := range d.modules {
		paths := w.index.locate(module).paths
		if len(paths) == 0 && d.Source != "" {
			paths, _ = w.index.askPython(module)
		}
		for _, path := range paths {
			local := !inSiteFolder(path) && (d.Source != "" || !host.Within(d.Dir, path))
			w.addTree(module, path, tree{local: local, followImports: w.first == d, site: d.Dir, record: files, written: written})
		}
	}
	for _, r := range d.requires {
		if dependency, found := w.index.Distribution(r.name); found && w.dependencies && (extras || !r.optional) {
			w.addDistribution(dependency, r.extras)
		}
	}
}

// tree says how to read the files of one module.
type tree struct {
	local bool
	// followImports adds what an installed library imports, as it may not declare that. Local code is always followed.
	followImports bool
	// The RECORD of the site folder spares reading the files that are older than it.
	site    string
	record  map[string]recordedFile
	written time.Time
}

func (w *walker) addTree(module, root string, t tree) {
	if !w.firstVisit(root) {
		return
	}
	w.result.HasLocalCode = w.result.HasLocalCode || t.local
	imports, namespace := map[string]bool{}, ""
	if t.local && filepath.Base(root) != TopLevel(module) {
		namespace = TopLevel(module)
	}
	var visit func(name, path string) (holdsCode bool)
	visit = func(name, path string) bool {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return false
		case !info.IsDir():
			if !t.counts(path) {
				return false
			}
			digest, source := t.digest(path, info)
			w.facts["file "+name] = digest
			w.watch(path, info, t)
			if (t.local || t.followImports) && w.dependencies && filepath.Ext(path) == ".py" {
				if source == nil {
					source, _ = safefile.Read(path, maxHashedSize)
				}
				addImports(imports, source, namespace)
			}
			return true
		case t.local && !w.firstVisit("folder "+host.RealPath(path)), strings.Count(name, "/") > 32: // a loop of links
			return false
		}
		holdsCode := false
		for _, entry := range listNames(path) {
			if t.counts(entry) || t.enters(entry) {
				holdsCode = visit(name+"/"+entry, filepath.Join(path, entry)) || holdsCode
			}
		}
		if holdsCode || t.local {
			w.watch(path, info, t)
		}
		return holdsCode
	}
	visit(TopLevel(module)+":"+filepath.Base(root), root)
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		w.addImport(name, t.local)
	}
}

// counts includes the stubs of local code, from which lazy loaders take their names.
func (t tree) counts(file string) bool {
	return isCode(file) || t.local && filepath.Ext(file) == ".pyi"
}

// enters leaves out the folders that hold no API. An installed library's tests follow its version.
func (t tree) enters(name string) bool {
	return IsImportName(name) && !strings.Contains(name, ".") && name != "__pycache__" && name != "node_modules" && (t.local || name != "tests")
}

func (w *walker) watch(path string, info fs.FileInfo, t tree) {
	if own := &w.result.own; t.local || len(own.files) < maxWatchedFiles {
		own.record(path, info)
	} else {
		w.result.rest.record(path, info)
	}
}

// digest is in RECORD's form, so that it is the same whether or not the file had to be read.
func (t tree) digest(path string, info fs.FileInfo) (digest string, content []byte) {
	large := info.Size() > maxHashedSize
	row := t.record[filepath.ToSlash(strings.TrimPrefix(path, t.site+string(filepath.Separator)))]
	if !t.local && row.digest != "" && row.size == info.Size() && (large || t.predatesRecord(info.ModTime())) {
		return row.digest, nil
	}
	content, err := safefile.Read(path, maxHashedSize)
	if err != nil {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
	}
	return digestOf(content), content
}

// predatesRecord allows for conda, which gives all of a package's files one time, in whole seconds.
func (t tree) predatesRecord(changed time.Time) bool {
	return changed.Before(t.written) || changed.Equal(t.written) && changed.Nanosecond() == 0
}

func digestOf(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256=" + base64.RawURLEncoding.EncodeToString(sum[:])
}

// isIntact reports whether the Python files are those that the distribution installed.
func (d *Distribution) isIntact() bool {
	files, _ := d.record()
	for file, row := range files {
		if filepath.Ext(file) != ".py" {
			continue
		}
		if content, _ := safefile.Read(filepath.Join(d.Dir, file), maxMetadataSize); digestOf(content) != row.digest {
			return false
		}
	}
	return d.recorded
}

// addImport follows an import statement. Only local code can import the project's modules.
func (w *walker) addImport(name string, fromLocalCode bool) {
	if !w.firstVisit(fmt.Sprint("import ", name, fromLocalCode)) {
		return
	}
	at := w.index.locate(name)
	if d, found := w.index.Distribution(TopLevel(name)); found && !at.isInstalled() {
		w.addDistribution(d, false)
	}
	if at.found() && !at.folder.standard && (fromLocalCode || !at.folder.source) && !w.seen[at.paths[0]] {
		w.addLibrary(w.index.describe(name, at), false)
	}
}

// addImports notes the modules that a file names in its import statements.
func addImports(names map[string]bool, source []byte, namespace string) {
	for line := range bytes.Lines(source) {
		line = bytes.TrimLeft(line, " \t")
		from, isFrom := bytes.CutPrefix(line, []byte("from "))
		list, isImport := bytes.CutPrefix(line, []byte("import "))
		switch {
		case isFrom && bytes.HasPrefix(from, []byte(".")):
			if namespace != "" { // it may lead to another module of the namespace
				names[namespace] = true
			}
			continue
		case isFrom:
			list, _, isImport = bytes.Cut(from, []byte(" import"))
		}
		if !isImport {
			continue
		}
		for item := range strings.SplitSeq(string(list), ",") {
			if words := strings.Fields(item); len(words) > 0 && IsImportName(words[0]) {
				names[words[0]] = true
			}
		}
	}
}
