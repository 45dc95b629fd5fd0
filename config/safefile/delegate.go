package safefile

import (
	"errors"
	"fmt"
)

// Delegate is Apply for a file that another program edits: it backs the file
// up, calls edit, and keeps the outcome as a step. If edit fails, the file is
// put back. edit runs under the lock and must not use the Store.
func (s Store) Delegate(project, path string, before []byte, edit func() error) error {
	return s.locked(func() error {
		r := &record{Moves: []move{newMove(path, path, before, before)}}
		m := &r.Moves[0]
		if err := m.check(); err != nil {
			return err
		}
		return s.add(project, r, func() error {
			failure := edit()
			after, err := Read(path, maxRecordSize)
			if err != nil && !Absent(err) {
				return errors.Join(failure, err)
			}
			m.After = after
			failure = errors.Join(failure, r.save())
			if failure == nil {
				return nil
			}
			if err := s.rollBack(r.Moves); err != nil {
				return fmt.Errorf("%w; the file could not be put back from %s: %w", failure, r.path, err)
			}
			return failure
		})
	})
}
