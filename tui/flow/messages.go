package flow

import "lcp-configure/config"

// Msg is an answer from the person, a task's result, or a step's request to the wizard.
type Msg any

// Submit accepts the screen's Input with this text, or its Picker as it is ticked.
type Submit struct{ Text string }

// Quit ends the wizard.
type Quit struct{ warm bool }

// The wizard also takes a question, to ask it; an answer; a form, to use it; and a task, to run it.
type (
	sequence []Msg
	open     struct{ step step }
	restart  struct{ step step } // clears the history
	back     struct{}
	reopen   struct{} // starts the current step again
	reload   struct{} // reads the files again, and forgets every probe
	refuse   struct{ reason string }

	// completed is a save, a plan's step or an approval, for the summary.
	completed struct {
		text      string
		savedPath string
		edits     []config.Edit
		failed    bool
		setUp     bool   // it made an environment, installed lcp or connected a client
		next      string // what the person does for it to take effect
	}
)

var (
	probeAgain = sequence{reload{}, reopen{}}
	startOver  = sequence{form{}, reload{}, restart{overviewStep{}}}
)
