package locate

import (
	"cmp"
	"encoding/csv"
	"io"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	metadataHead  = 2 << 10  // Name and Version come first
	maxRecordSize = 32 << 20 // the largest real ones have a few megabytes
)

// Package is an installed distribution.
type Package struct {
	Name, Version string
	Imports       []string // its public top-level import names, sorted
	Size          int64    // bytes of Python source; 0 if its installer did not record them
	Editable      bool
	Dir           string // the site folder
}

// Packages lists what is installed, sorted by name. Of two with one name, the
// one in the earlier folder is listed, as it is the one that Python imports.
func Packages(siteDirs []string) []Package {
	var entries []string
	seen := map[string]bool{}
	for _, dir := range siteDirs {
		names, _ := listNames(dir)
		for _, entry := range names {
			name, _, ok := splitMetadataName(entry)
			if linked, isLink := strings.CutSuffix(entry, ".egg-link"); isLink {
				name, ok = linked, true
			}
			if ok && !seen[normalName(name)] {
				seen[normalName(name)] = true
				entries = append(entries, filepath.Join(dir, entry))
			}
		}
	}
	packages := make([]Package, len(entries))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, entry := range entries {
		readers.Go(func() error { packages[i] = readPackage(entry); return nil })
	}
	_ = readers.Wait() // an unreadable file only leaves a field empty
	slices.SortFunc(packages, func(a, b Package) int { return strings.Compare(normalName(a.Name), normalName(b.Name)) })
	return packages
}

func readPackage(metadata string) Package {
	p := Package{Dir: filepath.Dir(metadata)}
	if name, isLink := strings.CutSuffix(filepath.Base(metadata), ".egg-link"); isLink {
		source, _ := readText(metadata)
		p.Editable = true
		metadata = filepath.Join(firstLine(source), strings.ReplaceAll(name, "-", "_")+".egg-info")
	}
	p.Name, p.Version, _ = splitMetadataName(filepath.Base(metadata))
	p.readHeaders(metadata)
	origin, _ := readText(filepath.Join(metadata, "direct_url.json"))
	p.Editable = p.Editable || gjson.Get(origin, "dir_info.editable").Bool()

	// The files are the better witness: top_level.txt may name what was never shipped.
	names := p.readRecord(metadata)
	if len(names) == 0 {
		declared, _ := readText(filepath.Join(metadata, "top_level.txt"))
		names = strings.Fields(declared)
	}
	if len(names) == 0 && p.Editable {
		names = []string{strings.ReplaceAll(normalName(p.Name), "-", "_")}
	}
	slices.Sort(names)
	p.Imports = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !isPublicImport(name) })
	return p
}

// readHeaders takes the name as its authors spell it; the folder's is normalised.
func (p *Package) readHeaders(metadata string) {
	for _, file := range []string{"METADATA", "PKG-INFO", ""} { // an egg-info may itself be the file
		head, _, err := readHead(filepath.Join(metadata, file), metadataHead)
		if err == nil {
			p.Name, p.Version = cmp.Or(header(head, "Name"), p.Name), cmp.Or(header(head, "Version"), p.Version)
			return
		}
	}
}

func header(head []byte, name string) string {
	_, rest, _ := strings.Cut("\n"+string(head), "\n"+name+":")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(line)
}

// readRecord adds up the source files and returns the top-level names among them.
func (p *Package) readRecord(metadata string) (names []string) {
	file, _, err := openRegular(filepath.Join(metadata, "RECORD"))
	if err != nil {
		return nil
	}
	defer file.Close()
	rows := csv.NewReader(io.LimitReader(file, maxRecordSize))
	rows.FieldsPerRecord, rows.ReuseRecord, rows.LazyQuotes = -1, true, true
	for row, err := rows.Read(); err == nil; row, err = rows.Read() {
		ext := path.Ext(row[0])
		if ext != ".py" && ext != ".so" && ext != ".pyd" {
			continue
		}
		name, _, inPackage := strings.Cut(row[0], "/")
		if !inPackage {
			name, _, _ = strings.Cut(name, ".")
		}
		if name == ".." || strings.HasPrefix(name, "__editable__") {
			continue
		}
		if ext == ".py" && len(row) > 2 {
			size, _ := strconv.ParseInt(row[2], 10, 64)
			p.Size += size
		}
		if isPublicImport(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// isPublicImport leaves out private modules, and the folders that careless wheels ship.
func isPublicImport(name string) bool {
	for i, r := range name {
		if !unicode.IsLetter(r) && (i == 0 || r != '_' && !unicode.IsDigit(r)) {
			return false
		}
	}
	return !strings.HasSuffix(name, "__mypyc") && !slices.Contains([]string{"", "test", "tests", "docs", "examples"}, name)
}

// firstLine returns the first line that is not blank, trimmed.
func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}
