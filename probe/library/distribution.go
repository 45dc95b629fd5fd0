package library

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config/safefile"
	"lcp-configure/probe/library/declared"
)

// maxMetadataSize is far above the largest real RECORD, which has a few megabytes.
const maxMetadataSize = 32 << 20

// Distribution is an installed package, as its metadata describes it.
type Distribution struct {
	Name, Version string
	// Imports are its public import names, the main one first. Those in a namespace are dotted.
	Imports []string
	// Size is that of its Python source, in bytes; 0 if its installer did not record it.
	Size int64
	// Source is the folder that an editable install points at; empty for any other.
	Source string
	// Dir is the entry of the search path that holds it.
	Dir string

	entry    string // the metadata folder's name
	once     sync.Once
	modules  []string // Imports and the private ones
	requires []requirement
	recorded bool
	guessed  bool // its modules are whatever lies in the folder that it adds to the search path
}

// requirement is a distribution that another one needs.
type requirement struct {
	name     string
	optional bool // only with an extra
	extras   bool // it asks for extras of that distribution
}

func newDistribution(dir, entry string) *Distribution { return &Distribution{Dir: dir, entry: entry} }

func (d *Distribution) read() *Distribution {
	d.once.Do(func() {
		d.Name, d.Version, _ = SplitMetadataName(d.entry)
		d.readHeaders()
		d.readEggRequirements()
		d.readSource()
		d.readModules()
	})
	return d
}

func (d *Distribution) file(name string) []byte {
	data, _ := safefile.Read(filepath.Join(d.Dir, d.entry, name), maxMetadataSize)
	return data
}

// readHeaders takes the name as its authors spell it; the folder's is normalised.
func (d *Distribution) readHeaders() {
	var text []byte
	for _, name := range []string{"METADATA", "PKG-INFO", ""} { // an egg-info may itself be the file
		if text = d.file(name); text != nil {
			break
		}
	}
	for line := range bytes.Lines(text) {
		header, value, _ := strings.Cut(strings.TrimRight(string(line), "\r\n"), ":")
		value = strings.TrimSpace(value)
		switch header {
		case "":
			return // the description follows
		case "Name":
			d.Name = cmp.Or(value, d.Name)
		case "Version":
			d.Version = cmp.Or(value, d.Version)
		case "Requires-Dist":
			_, marker, _ := strings.Cut(value, ";")
			d.addRequirement(value, strings.Contains(marker, "extra"))
		}
	}
}

func (d *Distribution) addRequirement(text string, optional bool) {
	name, rest := text, ""
	if end := strings.IndexAny(text, " \t[(<>=!~;@"); end >= 0 {
		name, rest = text[:end], text[end:]
	}
	d.requires = append(d.requires, requirement{name: name, optional: optional, extras: strings.HasPrefix(strings.TrimSpace(rest), "[")})
}

// readEggRequirements reads requires.txt, whose sections are [extra], [:marker] or [extra:marker].
func (d *Distribution) readEggRequirements() {
	if filepath.Ext(d.entry) != ".egg-info" {
		return
	}
	optional := false
	for line := range strings.Lines(string(d.file("requires.txt"))) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			optional = !strings.HasPrefix(line, "[:")
		} else if line != "" {
			d.addRequirement(line, optional)
		}
	}
}

func (d *Distribution) readSource() {
	origin := d.file("direct_url.json")
	switch {
	case gjson.GetBytes(origin, "dir_info.editable").Bool():
		d.Source = "."
		if address, err := url.Parse(gjson.GetBytes(origin, "url").Str); err == nil && address.Path != "" {
			d.Source = localPath(address.Path)
		}
	case filepath.Ext(d.entry) == ".egg-info" && !inSiteFolder(d.Dir): // setup.py develop
		d.Source = d.Dir
	}
}

// IsEditable reports whether a metadata folder is that of an editable install.
func IsEditable(metadata string) bool {
	d := newDistribution(filepath.Dir(metadata), filepath.Base(metadata))
	d.readSource()
	return d.Source != ""
}

// localPath turns the path of a file URL into this system's.
func localPath(urlPath string) string {
	if drive := strings.TrimPrefix(urlPath, "/"); filepath.VolumeName(drive) != "" {
		urlPath = drive
	}
	return filepath.Clean(urlPath)
}

// recordedFile is a row of RECORD.
type recordedFile struct {
	digest string // "sha256=…", or empty
	size   int64
}

// record returns the rows for files that Python can import or that extend its path, by slash-separated path.
func (d *Distribution) record() (files map[string]recordedFile, written time.Time) {
	rows := csv.NewReader(bufio.NewReader(bytes.NewReader(d.file("RECORD"))))
	rows.FieldsPerRecord, rows.ReuseRecord, rows.LazyQuotes = -1, true, true
	files = map[string]recordedFile{}
	for row, err := rows.Read(); err == nil; row, err = rows.Read() {
		if len(row) < 3 || strings.HasPrefix(row[0], "..") || !isCode(row[0]) && path.Ext(row[0]) != ".pth" {
			continue
		}
		size, _ := strconv.ParseInt(row[2], 10, 64)
		files[row[0]] = recordedFile{digest: row[1], size: size}
	}
	if info, err := os.Stat(filepath.Join(d.Dir, d.entry, "RECORD")); err == nil {
		written = info.ModTime()
	}
	return files, written
}

// readModules prefers the files to top_level.txt, which may name what was never shipped.
func (d *Distribution) readModules() {
	files, _ := d.record()
	sizes := map[string]int64{}
	for file, row := range files {
		if module := rootModule(file, files); module != "" {
			sizes[module] += row.size
		}
		if path.Ext(file) == ".py" {
			d.Size += row.size
		}
	}
	d.recorded = len(sizes) > 0 && d.Source == ""
	if !d.recorded {
		clear(sizes)
		for _, name := range d.unrecordedModules(files) {
			sizes[name] = 0
		}
	}
	for module := range sizes {
		d.modules = append(d.modules, module)
	}
	slices.SortFunc(d.modules, func(a, b string) int {
		return cmp.Or(d.resemblance(b)-d.resemblance(a), cmp.Compare(sizes[b], sizes[a]), strings.Compare(a, b))
	})
	d.Imports = slices.DeleteFunc(slices.Clone(d.modules), func(name string) bool { return !isPublic(name) })
}

// resemblance is 2 for the module that the distribution is named after. Where its modules are
// guessed, it is 1 for one whose name is part of the distribution's.
func (d *Distribution) resemblance(module string) int {
	switch name, module := declared.NormalName(d.Name), declared.NormalName(module); {
	case module == name:
		return 2
	case d.guessed && strings.Contains(name, module):
		return 1
	}
	return 0
}

// rootModule is the outermost regular package that holds a file or, with none, the file's own module.
func rootModule(file string, files map[string]recordedFile) string {
	if !isCode(file) || strings.HasPrefix(file, "__editable__") {
		return ""
	}
	root, _, _ := strings.Cut(path.Base(file), ".")
	root = path.Join(path.Dir(file), root)
	for i, c := range file {
		if c != '/' {
			continue
		}
		if _, isPackage := files[file[:i]+"/__init__.py"]; isPackage {
			root = file[:i]
			break
		}
	}
	if name := strings.ReplaceAll(root, "/", "."); !strings.Contains(root, ".") && IsImportName(name) {
		return name
	}
	return ""
}

// unrecordedModules serves editable installs, and installers that keep no RECORD.
func (d *Distribution) unrecordedModules(files map[string]recordedFile) []string {
	if declared := strings.Fields(string(d.file("top_level.txt"))); len(declared) > 0 {
		return slices.DeleteFunc(declared, func(name string) bool { return !IsImportName(name) })
	}
	namesake := strings.ReplaceAll(declared.NormalName(d.Name), "-", "_")
	var packages []string
	for file := range files {
		if path.Ext(file) != ".pth" {
			continue
		}
		for _, dir := range pathFileEntries(filepath.Join(d.Dir, file)) {
			packages = append(packages, packagesIn(dir, "", 2)...)
		}
	}
	if len(packages) == 0 || slices.Contains(packages, namesake) {
		return []string{namesake}
	}
	d.guessed = true
	return packages
}

// packagesIn lists the regular packages in a folder, and in the namespaces that many levels below it.
func packagesIn(dir, prefix string, levels int) (packages []string) {
	for _, name := range listNames(dir) {
		switch path := filepath.Join(dir, name); {
		case !IsImportName(name) || strings.Contains(name, ".") || name == "node_modules":
		case isPackageDir(path):
			packages = append(packages, prefix+name)
		case levels > 0:
			packages = append(packages, packagesIn(path, prefix+name+".", levels-1)...)
		}
	}
	return packages
}

// SplitMetadataName splits NAME-VERSION.dist-info and NAME[-VERSION[-pyX.Y]].egg-info.
func SplitMetadataName(entry string) (name, version string, ok bool) {
	ext := filepath.Ext(entry)
	if ext != ".dist-info" && ext != ".egg-info" || entry[0] == '~' { // pip leaves ~ame behind when interrupted
		return "", "", false
	}
	name = strings.TrimSuffix(entry, ext)
	for i := 1; i+1 < len(name); i++ {
		if name[i] == '-' && '0' <= name[i+1] && name[i+1] <= '9' {
			version, _, _ = strings.Cut(name[i+1:], "-")
			return name[:i], version, true
		}
	}
	return name, "", name != ""
}

// InstalledVersion returns a distribution's version, going by the names in the folders alone.
func InstalledVersion(dirs []string, name string) (version string, found bool) {
	name = declared.NormalName(name)
	firstWord, _, _ := strings.Cut(name, "-")
	for _, dir := range dirs {
		for _, entry := range withoutLeftovers(dir, listNames(dir)) {
			if len(entry) < len(firstWord) || !strings.EqualFold(entry[:len(firstWord)], firstWord) {
				continue
			}
			if other, version, ok := SplitMetadataName(entry); ok && declared.NormalName(other) == name {
				return version, true
			}
		}
	}
	return "", false
}
