package locate

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
)

const (
	recordHead = 16 << 10
	// maxNeighbours bounds the search for the original of a copied project.
	maxNeighbours = 256
)

// provenance is what an environment's own records say of where it was made.
type provenance struct {
	root   string // where it is now
	record string // the file that its tool wrote when it made it, relative to root
	madeAt string // its first root; "" if that was not recorded
	source string // its base Python or package cache, if madeAt is ""
	// registered are the prefixes that conda has listed in the user's home folder.
	registered []string
}

// EnvironmentOf returns the virtualenv or conda prefix among whose programs this one lies.
func EnvironmentOf(h host.Host, program string) (root string, found bool) {
	root, dir := prefixOf(program), filepath.Dir(program)
	if root == dir && h.OS != host.Windows || root != dir && isLink(dir) {
		return "", false
	}
	return root, host.Exists(filepath.Join(root, "pyvenv.cfg")) || host.Exists(filepath.Join(root, "conda-meta", "history"))
}

// MadeHere reports whether the environment at root was made on this machine, even if
// it has since been moved or copied along with the project folder.
func MadeHere(h host.Host, project, root string) bool {
	p := readProvenance(h, root)
	return p.isLocal(h) || p.isCopyOfNeighbour(h, project)
}

// isLocal weighs two kinds of evidence. An archive can carry any path in its records, but
// must guess which exist here. It can carry any modification time, but not a creation time.
func (p provenance) isLocal(h host.Host) bool {
	record := filepath.Join(p.root, p.record)
	info, err := os.Lstat(record)
	if err != nil || !info.Mode().IsRegular() || isLink(filepath.Dir(record)) && filepath.Dir(p.record) != "." {
		return false
	}
	if p.madeAt == p.root || p.isOrCopies(p.madeAt) || slices.ContainsFunc(p.registered, p.isOrCopies) {
		return true
	}
	written := writtenHere(record)
	// cp -a and a move between disks keep the fraction of a second, which zip and plain tar drop.
	copied := info.ModTime().Nanosecond() != 0
	if p.madeAt == "" {
		return isFixedPath(p.source) && isDir(p.source) && (written || copied && isUsersFolder(h, p.source, p.root))
	}
	if !isFixedPath(p.madeAt) {
		return false
	}
	remains := nearestFolder(p.madeAt)
	if written && (isInHome(h, remains) || isRename(remains, p.madeAt, p.root)) {
		return true
	}
	hidden := strings.Contains(filepath.ToSlash(filepath.Dir(remains)), "/.") || strings.HasPrefix(filepath.Base(remains), ".")
	return (written || copied && !hidden) && isUsersFolder(h, remains, p.root) // every home has a .cache
}

// isOrCopies reports whether the environment at other is this one, or has the same record.
func (p provenance) isOrCopies(other string) bool {
	if !isFixedPath(other) {
		return false
	}
	theirs, _, err := readHead(filepath.Join(other, p.record), recordHead)
	if err != nil || len(theirs) == 0 {
		return false
	}
	ours, _, _ := readHead(filepath.Join(p.root, p.record), recordHead)
	return bytes.Equal(ours, theirs)
}

// isCopyOfNeighbour finds an original that the records do not name, in a folder beside the project.
func (p provenance) isCopyOfNeighbour(h host.Host, project string) bool {
	info, err := os.Lstat(filepath.Join(p.root, p.record))
	inProject, relErr := filepath.Rel(project, p.root)
	if err != nil || relErr != nil || !info.Mode().IsRegular() || !filepath.IsLocal(inProject) {
		return false
	}
	neighbours, _, _ := listSome(filepath.Dir(project), maxNeighbours)
	for _, neighbour := range neighbours {
		other := filepath.Join(filepath.Dir(project), neighbour.Name(), inProject)
		original, err := os.Lstat(filepath.Join(other, p.record))
		if err == nil && original.ModTime().Equal(info.ModTime()) && p.isOrCopies(other) && readProvenance(h, other).isLocal(h) {
			return true
		}
	}
	return false
}

func readProvenance(h host.Host, root string) provenance {
	if settings, found := readPyvenv(root); found {
		return virtualEnvProvenance(root, settings)
	}
	pixi := filepath.Join("conda-meta", "pixi_env_prefix")
	if meta := firstLine(recordText(root, pixi)); meta != "" {
		return provenance{root: root, record: pixi, madeAt: filepath.Dir(meta)}
	}
	return condaProvenance(h, root)
}

// activatePath matches the line of an activate script that names the environment,
// in the forms that venv, virtualenv and uv write.
var activatePath = regexp.MustCompile(`(?m)^\s*(?:export )?VIRTUAL_ENV=(?:\$\(cygpath )?(['"]?(?:/|[A-Za-z]:|\\\\).*?)\)?\r?$`)

func virtualEnvProvenance(root string, settings map[string]string) provenance {
	for _, dir := range []string{"bin", "Scripts"} {
		activate := filepath.Join(dir, "activate")
		if match := activatePath.FindStringSubmatch(recordText(root, activate)); match != nil {
			return provenance{root: root, record: activate, madeAt: shellWord(match[1])}
		}
	}
	p := provenance{root: root, record: "pyvenv.cfg"}
	if strings.HasSuffix(settings["command"], " "+root) { // its arguments are not quoted
		p.madeAt = root
	} else if settings["relocatable"] == "true" {
		p.source = settings["home"]
	}
	return p
}

// condaPrefix matches an absolute prefix in the command that conda-meta/history starts with.
var condaPrefix = regexp.MustCompile(`\A.*\n# cmd: .* (?:-p|--prefix)[ =]((?:/|[A-Za-z]:)\S*)`)

func condaProvenance(h host.Host, root string) provenance {
	p := provenance{root: root, record: filepath.Join("conda-meta", "history")}
	list, _ := readText(filepath.Join(h.Home(), ".conda", "environments.txt"))
	for line := range strings.Lines(list) {
		p.registered = append(p.registered, strings.TrimSpace(line))
	}
	if match := condaPrefix.FindStringSubmatch(recordText(root, p.record)); match != nil && filepath.Clean(match[1]) == root {
		p.madeAt = root
		return p
	}
	entries, _, _ := listSome(filepath.Join(root, "conda-meta"), 8)
	for _, entry := range entries {
		unpacked := gjson.Get(recordText(root, filepath.Join("conda-meta", entry.Name())), "extracted_package_dir").Str
		if unpacked != "" {
			p.source = packageCache(unpacked)
			break
		}
	}
	return p
}

// packageCache is the folder above an unpacked package that outlives "conda clean".
func packageCache(unpacked string) string {
	if parent, _, found := strings.Cut(filepath.ToSlash(unpacked), "/pkgs/"); found {
		return filepath.Join(parent, "pkgs")
	}
	return filepath.Dir(unpacked)
}

func recordText(root, name string) string {
	head, _, _ := readHead(filepath.Join(root, name), recordHead)
	return string(head)
}

// isFixedPath rules out paths that lead somewhere on every machine, such as
// /proc/self/cwd and /run/user/1000, and those that would contact another host.
func isFixedPath(path string) bool {
	if !filepath.IsAbs(path) || path != filepath.Clean(path) || strings.HasPrefix(path, `\\`) {
		return false
	}
	return !slices.ContainsFunc([]string{"/proc", "/dev", "/run/user", "/var/run"}, func(dir string) bool { return host.Within(dir, path) })
}

// nearestFolder is the part of an absolute path that exists.
func nearestFolder(path string) string {
	for !isDir(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return path
}

// isRename reports whether two paths differ only in the name of one folder in parent.
// Two users' home folders are no rename.
func isRename(parent, before, after string) bool {
	below := func(path string) string {
		rel, _ := filepath.Rel(parent, path)
		_, rest, _ := strings.Cut(rel, string(filepath.Separator))
		return rest
	}
	holdsHomes := slices.Contains([]string{"home", "Users"}, filepath.Base(parent))
	return !holdsHomes && host.Within(parent, after) && below(before) == below(after)
}

// isUsersFolder reports whether dir is one that this user made, and not one that most machines have.
func isUsersFolder(h host.Host, dir, near string) bool {
	if isInHome(h, dir) {
		return !host.SameFile(h.Home(), dir)
	}
	top := topFolder(dir)
	// The superuser owns the system's folders too, so only those under the same top folder count.
	return dir != top && ownedByUser(dir) && (os.Getuid() != 0 || host.Within(top, near))
}

// isInHome is false for a user whose home is the root folder, as in some containers.
func isInHome(h host.Host, dir string) bool {
	return h.Home() != filepath.Dir(h.Home()) && host.Within(h.Home(), dir)
}

// topFolder is the first folder of an absolute path, such as /srv.
func topFolder(path string) string {
	for parent := filepath.Dir(path); parent != filepath.Dir(parent); parent = filepath.Dir(path) {
		path = parent
	}
	return path
}

// IsUsersScript reports whether the user wrote the script on this machine. Some system images
// give every file a new time, so outside the user's folders its name must mention lcp.
func IsUsersScript(h host.Host, project, path string) bool {
	path = host.RealPath(path)
	head, _, _ := readHead(path, 2)
	dir := filepath.Dir(path)
	isTheirs := isInHome(h, dir) || isUsersFolder(h, dir, project) || strings.Contains(filepath.Base(path), "lcp")
	return string(head) == "#!" && isTheirs && writtenHere(path)
}

// fileTimes has the inode's change time for created where the file system records no creation.
type fileTimes struct{ created, modified, changed time.Time }

// writtenHere reports whether a file got its content where it lies, or was only renamed since.
// Unpacking or copying with times leaves a modification time from before the file's creation.
func writtenHere(path string) bool {
	times, err := statTimes(path)
	return err == nil && !times.modified.Before(times.created) && !times.modified.After(times.changed)
}
