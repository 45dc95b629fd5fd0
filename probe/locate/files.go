package locate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lcp-configure/config/host"
)

// maxFileSize is far above any real manifest.
const maxFileSize = 1 << 20

var (
	errNotRegular = errors.New("not a regular file")
	errTooLarge   = errors.New("larger than 1 MiB")
)

// openRegular refuses pipes and devices, which would block.
func openRegular(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

// readHead returns at most limit bytes, and the size of the whole file.
func readHead(path string, limit int64) (head []byte, size int64, err error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	head = make([]byte, min(size, limit))
	n, err := io.ReadFull(file, head)
	return head[:n], size, err
}

func readText(path string) (string, error) {
	data, size, err := readHead(path, maxFileSize)
	if err != nil {
		return "", err
	}
	if size > maxFileSize {
		return "", errTooLarge
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err
}

// openDir opens "dir/.", so that a pipe in a folder's place fails and cannot block.
func openDir(dir string) (*os.File, error) {
	if dir == "" {
		return nil, fs.ErrNotExist
	}
	return os.Open(dir + string(filepath.Separator) + ".")
}

// listSome reads at most limit entries, so that a huge folder costs no more than a small one.
func listSome(dir string, limit int) (entries []fs.DirEntry, complete bool, err error) {
	file, err := openDir(dir)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	entries, err = file.ReadDir(limit)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err == nil && len(entries) < limit, err
}

// listNames returns every name in a folder that a tool owns, sorted.
func listNames(dir string) ([]string, error) {
	file, err := openDir(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	names, err := file.Readdirnames(-1)
	slices.Sort(names)
	return names, err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isLink(path string) bool {
	_, err := os.Readlink(path) // unlike the mode bits, this covers Windows junctions
	return err == nil
}

// lastLink follows a chain of links to the name at its end. That is several
// times cheaper than host.RealPath, which also resolves every folder on the way.
func lastLink(path string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target // Join would cancel ".." against a link
		}
		path = target
	}
	return path
}

// resolve makes a path from a setting absolute: ~ is home, and a relative one counts from base.
func resolve(h host.Host, base, path string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(h.Home(), path[1:])
	}
	return host.Abs(base, path)
}

// isPlainName is true of a name that cannot lead out of the folder it is joined to.
func isPlainName(name string) bool {
	return name != "." && filepath.IsLocal(name) && !strings.ContainsAny(name, `/\`)
}

// fileSet tells files apart by identity, whatever their names.
type fileSet []fs.FileInfo

func (s *fileSet) add(info fs.FileInfo) (added bool) {
	if slices.ContainsFunc(*s, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
		return false
	}
	*s = append(*s, info)
	return true
}

// firstLine returns the first line that is not blank, trimmed.
func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}
