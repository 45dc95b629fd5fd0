package config

// EditKind is the reason for an edit.
type EditKind string

// The kinds of edit.
const (
	EditSet      EditKind = "set"
	EditUnset    EditKind = "unset"
	EditRepaired EditKind = "repaired"
	EditRebuilt  EditKind = "rebuilt"
	EditCarried  EditKind = "carried-over" // from the global file or the plugin's options
	EditLeftOut  EditKind = "left-out"     // could not be carried over or recovered
)

// Edit describes one thing that a Draft does, for reports. Its text is
// printable, with secrets masked.
type Edit struct {
	Kind EditKind    `json:"kind"`
	Code ProblemCode `json:"code,omitempty"` // the problem that it fixes
	Key  Key         `json:"key,omitempty"`
	What string      `json:"what"`
	Old  string      `json:"old,omitempty"` // the value before, as JSON
	New  string      `json:"new,omitempty"`
}

func (e Edit) String() string {
	switch {
	case e.Old != "" && e.New != "":
		return e.What + ": " + e.New + " (was " + e.Old + ")"
	case e.New != "":
		return e.What + ": " + e.New
	case e.Old != "":
		return e.What + " (was " + e.Old + ")"
	}
	return e.What
}
