package safefile

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
)

// MaxSteps is how many steps are kept for each project.
const MaxSteps = 50

const (
	formatVersion = 1
	maxRecordSize = 256 << 20
	doneSuffix    = ".json"
	pendingSuffix = ".pending.json" // saved, but its writer has not reported success
)

// A history is a folder of numbered records, one for each step of a project.
type history struct{ dir, project string }

type record struct {
	Version int       `json:"version"`
	Project string    `json:"project"`
	Time    time.Time `json:"time"`
	Moves   []move    `json:"files,omitempty"`
	Action  *Action   `json:"action,omitempty"`
	Label

	path string
}

func (s Store) history(project string) history { return s.historyAt(host.Canonical(project)) }

// latestHistory holds the project's last step. Earlier releases named a history by
// host.RealPath, under which one folder can have several spellings.
func (s Store) latestHistory(project string) history {
	current, spelt := s.history(project), s.historyAt(host.RealPath(project))
	if current.dir == spelt.dir {
		return current
	}
	last, err := current.last()
	other, otherErr := spelt.last()
	if otherErr == nil && (errors.Is(err, ErrNothingToUndo) || err == nil && other.Time.After(last.Time)) {
		return spelt
	}
	return current
}

func (s Store) historyAt(project string) history {
	digest := sha256.Sum256([]byte(filepath.Clean(project)))
	return history{dir: filepath.Join(s.dir, fmt.Sprintf("%x", digest[:8])), project: project}
}

func (s Store) histories() (all []history) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if entry.IsDir() {
			all = append(all, history{dir: filepath.Join(s.dir, entry.Name())})
		}
	}
	return all
}

// load returns those of the named records that can be read.
func (h history) load(names []string) (records []record) {
	for _, name := range names {
		if r, err := loadRecord(filepath.Join(h.dir, name)); err == nil {
			records = append(records, r)
		}
	}
	return records
}

func (h history) records() []record {
	names, _ := h.names()
	return h.load(names)
}

// names lists the records, oldest first.
func (h history) names() ([]string, error) {
	entries, err := os.ReadDir(h.dir)
	if err != nil && !Absent(err) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if number(entry.Name()) > 0 {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

func number(name string) int {
	digits, _, _ := strings.Cut(name, ".")
	n, _ := strconv.Atoi(digits)
	return n
}

// add saves the record before do runs, so that a kill at any point loses nothing.
func (h history) add(r *record, do func() error) error {
	names, err := h.names()
	if err != nil {
		return err
	}
	h.cleanUp(names, r.Moves)
	next := 1
	if len(names) > 0 {
		next += number(names[len(names)-1])
	}
	stem := filepath.Join(h.dir, fmt.Sprintf("%09d", next))
	r.Version, r.Project, r.Time = formatVersion, h.project, time.Now()
	r.path = stem + pendingSuffix
	if err := r.save(); err != nil {
		return fmt.Errorf("nothing was written, because the backup failed: %w", err)
	}
	if err := do(); err != nil {
		if !r.tookEffect() && !errors.Is(err, ErrIncomplete) {
			_ = os.Remove(stem + pendingSuffix)
		}
		return err
	}
	_ = robustio.Rename(stem+pendingSuffix, stem+doneSuffix) // left pending, it can still be undone
	h.expire(names[:max(0, len(names)+1-MaxSteps)])
	return nil
}

func (r record) save() error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return WriteAtomic(r.path, data, 0o600)
}

// last skips a step whose writer was killed before it changed anything.
func (h history) last() (record, error) {
	names, err := h.names()
	if err != nil {
		return record{}, err
	}
	for _, name := range slices.Backward(names) {
		r, err := loadRecord(filepath.Join(h.dir, name))
		if err != nil || !r.pending() || r.Action != nil || r.tookEffect() {
			return r, err
		}
	}
	return record{}, ErrNothingToUndo
}

func loadRecord(path string) (record, error) {
	data, err := Read(path, maxRecordSize)
	if err != nil {
		return record{}, err
	}
	r := record{path: path}
	if err := json.Unmarshal(data, &r); err != nil {
		return record{}, fmt.Errorf("the backup %s is damaged; delete it to reach older ones: %w", path, err)
	}
	if r.Version != formatVersion {
		return record{}, fmt.Errorf("the backup %s has format %d, which this version of lcp-configure cannot read", path, r.Version)
	}
	for i := range r.Moves {
		r.Moves[i].restorePaths()
	}
	if !gjson.GetBytes(data, "keep").Exists() {
		r.Keep = r.mayHoldClientEntry()
	}
	return r, nil
}

func (r record) pending() bool { return strings.HasSuffix(r.path, pendingSuffix) }

func (r record) id() StepID {
	return StepID(fmt.Sprintf("%s/%d", filepath.Base(filepath.Dir(r.path)), r.Time.UnixNano()))
}

// mayHoldClientEntry stands in for Keep in a record that has no Label. It is
// true if the step changed an existing lcp entry of an MCP client.
func (r record) mayHoldClientEntry() bool {
	if r.Action != nil {
		return gjson.GetBytes(r.Action.Payload, "before").Type != gjson.Null
	}
	return slices.ContainsFunc(r.Moves, func(m move) bool {
		text := strings.ToLower(strings.ReplaceAll(string(m.Before), "\x00", "")) // it may be UTF-16
		return strings.Contains(text, "servers") && strings.Contains(text, "lcp")
	})
}

func (r record) tookEffect() bool {
	return slices.ContainsFunc(r.Moves, func(m move) bool {
		_, err := m.remaining()
		return err == nil && !m.notStarted()
	})
}

func (r record) step() Step {
	step := Step{Label: r.Label, ID: r.id(), Time: r.Time, Action: r.Action, Backup: r.path, Pending: r.pending()}
	for _, m := range r.Moves {
		step.Changes = append(step.Changes, m.changes()...)
		step.NewDirs = append(step.NewDirs, m.NewDirs...)
	}
	return step
}
