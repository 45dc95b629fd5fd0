package safefile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"lcp-configure/config/host"
)

const (
	lockPatience = 30 * time.Second
	lockRetry    = 10 * time.Millisecond
)

// ErrNothingToUndo means that a project's history is empty.
var ErrNothingToUndo = errors.New("there is nothing to undo in this project")

// Store makes writes that can be undone. Its lock and its backups are in the
// user's data folder, never in a project.
type Store struct{ dir string }

// NewStore touches nothing until it is used.
func NewStore(h host.Host) Store { return Store{dir: filepath.Join(h.DataDir(), "history")} }

// Action is a change made by other means, such as a client's own command. Only
// its author knows how to take it back.
type Action struct {
	Kind    string          `json:"kind"`
	Payload json.RawMessage `json:"payload"`
}

// Step is one entry of a project's history: either Changes or an Action.
type Step struct {
	Time    time.Time
	Changes []Change // as they were made; undoing goes from After to Before
	Action  *Action
	Backup  string // the file that holds this step
}

// Apply makes all the changes or none, as one step of the project's history.
// It fails with ErrChanged if a file does not hold its Before.
func (s Store) Apply(project string, changes ...Change) error {
	if len(plan(changes)) == 0 {
		return nil
	}
	return s.locked(func() error {
		moves := plan(changes)
		for _, m := range moves {
			if err := m.check(); err != nil {
				return err
			}
		}
		return s.history(project).add(&record{Moves: moves}, func() error { return runAll(moves) })
	})
}

func runAll(moves []move) error {
	for i, m := range moves {
		// Editors do not take our lock, and the backup took a while.
		if err := m.check(); err != nil {
			return errors.Join(err, takeBack(moves[:i]))
		}
		if err := m.run(); err != nil {
			return errors.Join(err, takeBack(moves[:i+1]))
		}
	}
	return nil
}

// takeBack reverses the moves, or none if any of their files was edited since.
func takeBack(moves []move) error {
	reversed, err := reverseAll(moves)
	if err != nil {
		return err
	}
	for _, back := range reversed {
		if err := back.run(); err != nil {
			return err
		}
		for _, dir := range back.NewDirs {
			_ = os.Remove(dir) // fails, rightly, once it holds something else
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
// do fails the step is dropped. do runs under the lock and must not use the Store.
func (s Store) Record(project, kind string, payload any, do func() error) error {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	return s.locked(func() error {
		return s.history(project).add(&record{Action: &Action{Kind: kind, Payload: encoded}}, do)
	})
}

// Last returns the step that Undo would take back, and the error that would stop it.
func (s Store) Last(project string) (Step, error) {
	last, err := s.history(project).last()
	if err == nil {
		_, err = reverseAll(last.Moves)
	}
	return last.step(), err
}

// Undo takes back the project's last step and returns it; the next call goes
// one further back. It fails with ErrChanged if a file was edited since. An
// Action is handed to revert, which runs under the lock and may be nil.
func (s Store) Undo(project string, revert func(Action) error) (Step, error) {
	if _, err := s.history(project).last(); err != nil { // before the lock makes a folder
		return Step{}, err
	}
	var last record
	err := s.locked(func() (err error) {
		switch last, err = s.history(project).last(); {
		case err != nil:
		case last.Action == nil:
			err = takeBack(last.Moves)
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
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(filepath.Join(s.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("cannot take the lock %s, which another lcp-configure may hold: %w", lock.Path(), err)
	}
	defer lock.Close()
	return work()
}
