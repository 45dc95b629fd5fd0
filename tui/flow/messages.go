package flow

import "lcp-configure/config"

// Msg is an answer from the person, a task's result, or a step's request to the wizard.
type Msg any

// Submit accepts the screen's Input with this text, or its Picker as it is ticked.
type Submit struct{ Text string }

// Quit ends the wizard.
type Quit struct{ followUp *FollowUp }

// The wizard also takes a question, to ask it; an answer; a form, to use it; and a task, to run it.
type (
	sequence []Msg
	open     struct{ step step }
	restart  struct{ step step } // clears the history
	back     struct{}
	reopen   struct{} // starts the current step again
	reload   struct{} // reads the files again, and forgets every probe
	refuse   struct{ reason string }

	// completed is a save, an install or an approval, for the summary.
	completed struct {
		text      string
		savedPath string
		edits     []config.Edit
	}
)

var (
	probeAgain = sequence{reload{}, reopen{}}
	startOver  = sequence{form{}, reload{}, restart{overviewStep{}}}
)
