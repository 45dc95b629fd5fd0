package safefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lcp-configure/config/host"
)

const lockTimeout = 30 * time.Second

var (
	// ErrNothingToUndo means that a project's history is empty.
	ErrNothingToUndo = errors.New("there is nothing to undo in this project")
	// ErrIncomplete is for an Action that failed halfway. Its step stays in the history, as pending.
	ErrIncomplete = errors.New("the earlier state could not be put back")
)

// Store makes writes that can be undone. Its lock and its backups are in the
// user's data folder, never in a project.
type Store struct {
	dir   string
	label Label
}

// NewStore touches nothing until it is used.
func NewStore(h host.Host) Store { return Store{dir: filepath.Join(h.DataDir(), "history")} }

// StepID names a step among those of all projects.
type StepID string

// Label is what the author of a step stores with it.
type Label struct {
	// Keep exempts the step from pruning until a later one releases it.
	Keep bool `json:"keep"`
	// Releases are the kept steps that are not needed once this one can no longer be undone.
	Releases []StepID `json:"releases,omitempty"`
	// FolderID is that of the folder that the step belongs to, for finding the step after a rename.
	// The files that such a step writes get its Time as their modification time, for the same purpose.
	FolderID string `json:"folder_id,omitempty"`
	// Folder is where that folder was.
	Folder string `json:"folder,omitempty"`
}

// WithLabel returns a store that labels the steps that it adds.
func (s Store) WithLabel(label Label) Store {
	s.label = label
	return s
}

// Action is a change made by other means, such as a client's own command. Only
// its author knows how to take it back.
type Action struct {
	Kind    string          `json:"kind"`
	Payload json.RawMessage `json:"payload"`
}

// Step is one entry of a project's history: either Changes or an Action.
type Step struct {
	Label
	ID      StepID
	Time    time.Time
	Changes []Change // as they were made; undoing goes from After to Before
	Action  *Action
	NewDirs []string // the folders that it created, deepest first
	Backup  string   // the file that holds this step
	Pending bool     // it was cut short, and may not have taken effect
}

// Steps lists the readable steps of all projects, newest first.
func (s Store) Steps() (steps []Step) {
	for _, h := range s.histories() {
		for _, r := range slices.Backward(h.records()) {
			steps = append(steps, r.step())
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return b.Time.Compare(a.Time) })
	return steps
}

// Apply makes all the changes or none, as one step of the project's history.
// It fails with ErrChanged if a file does not hold its Before.
func (s Store) Apply(project string, changes ...Change) error {
	if len(movesOf(changes)) == 0 {
		return nil
	}
	return s.locked(func() error {
		moves := movesOf(changes)
		for _, m := range moves {
			if err := m.check(); err != nil {
				return err
			}
		}
		r := &record{Moves: moves}
		return s.add(project, r, func() error { return s.runAll(moves, r.Time) })
	})
}

// add makes one step, and then prunes.
func (s Store) add(project string, r *record, do func() error) error {
	r.Label = s.label
	if err := s.history(project).add(r, do); err != nil {
		return err
	}
	s.pruneDeletedProjects()
	return nil
}

func (s Store) runAll(moves []move, now time.Time) error {
	for i, m := range moves {
		// Editors do not take our lock, and the backup took a while.
		if err := m.check(); err != nil {
			return errors.Join(err, s.rollBack(moves[:i]))
		}
		if err := m.run(s.dir); err != nil {
			return errors.Join(err, s.rollBack(moves[:i+1]))
		}
		if s.label.Folder != "" {
			_ = os.Chtimes(m.To, time.Time{}, now)
		}
	}
	return nil
}

// rollBack reverses the moves, or none if any of their files was edited since.
func (s Store) rollBack(moves []move) error {
	reversed, err := reverseAll(moves)
	if err != nil {
		return err
	}
	for _, back := range reversed {
		if err := back.run(s.dir); err != nil {
			return err
		}
		for _, dir := range back.NewDirs {
			_ = os.Remove(dir) // fails if it is not empty
		}
	}
	return nil
}

func reverseAll(moves []move) (reversed []move, err error) {
	for _, m := range slices.Backward(moves) {
		back, err := m.reverse()
		if err == nil {
			err = back.checkWritable()
		}
		if err != nil {
			return nil, err
		}
		back.NewDirs = m.NewDirs
		reversed = append(reversed, back)
	}
	return reversed, nil
}

// Record saves an Action as a step and then calls do, which carries it out. If
// do fails the step is dropped, but see ErrIncomplete. do runs under the lock and
// must not use the Store.
func (s Store) Record(project, kind string, payload any, do func() error) error {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	return s.locked(func() error {
		return s.add(project, &record{Action: &Action{Kind: kind, Payload: encoded}}, do)
	})
}

// Last returns the step that Undo would take back, and the error that would stop it.
func (s Store) Last(project string) (Step, error) {
	last, err := s.latestHistory(project).last()
	if err == nil {
		_, err = reverseAll(last.Moves)
	}
	return last.step(), err
}

// Undo takes back the project's last step and returns it; the next call goes
// one further back. It fails with ErrChanged if a file was edited since. An
// Action is handed to revert, which runs under the lock and may be nil.
func (s Store) Undo(project string, revert func(Action) error) (Step, error) {
	if _, err := s.latestHistory(project).last(); err != nil { // before the lock makes a folder
		return Step{}, err
	}
	var last record
	err := s.locked(func() (err error) {
		h := s.latestHistory(project)
		last, err = h.last()
		names, _ := h.names()
		h.cleanUp(names, last.Moves)
		switch {
		case err != nil:
		case last.Action == nil:
			err = s.rollBack(last.Moves)
		case revert == nil:
			err = fmt.Errorf("a step of kind %q cannot be undone here", last.Action.Kind)
		default:
			err = revert(*last.Action)
		}
		if err != nil {
			return err
		}
		return os.Remove(last.path)
	})
	return last.step(), err
}

// locked runs work under one lock for all projects, since they share files.
func (s Store) locked(work func() error) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return fmt.Errorf("nothing was written, because there is nowhere to keep a backup: %w", err)
	}
	unlock, err := Lock(filepath.Join(s.dir, "lock"), Exclusive, lockTimeout)
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	defer unlock()
	return work()
}
