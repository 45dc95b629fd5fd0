package serve

import (
	"slices"
	"strings"
	"time"
)

const diagnoseTool = "diagnose_startup"

// legacyVersions are the protocol revisions with a handshake, newest first.
var legacyVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// maxInstructions stays under the 4096 characters at which Claude Code cuts them.
const maxInstructions = 4000

// Instructions cannot be replaced, so these must also be true after a repair.
const rescuePreface = `lcp describes the API of this project's installed Python libraries. Its server was not available when this connection opened. ` +
	`If resolve_library is among this server's tools, it is available now: use it, and ignore the report below. ` +
	`Otherwise tell the user the cause and the fix. After a repair, call ` + diagnoseTool + `: it starts the server on this connection.

The report from when the connection opened:
`

const tryAgain = "\n\nAfter the fix, call " + diagnoseTool + ". It tries again, and needs no reconnect."

func identity() object { return object{"name": "lcp-configure", "version": "1"} }

// enterRescue makes the session the rescue server, or gives that a new cause.
func (s *session) enterRescue(trouble string) {
	if trouble != s.trouble {
		s.note(trouble)
		s.saveStart(nil)
	}
	if s.trouble == "" {
		s.toolsReplaced()
	}
	s.trouble = trouble
	s.release()
}

// rescue answers a request while there is no server.
func (s *session) rescue(r *request) {
	switch l, isList := lists[r.method]; {
	case r.method == methodInitialize:
		s.greet(r, r.result(s.rescueGreeting(r)))
	case r.method == methodDiscover:
		// The client then opens with initialize, which any server that joins later will accept.
		s.answer(r, r.errorReply(codeNoMethod, s.trouble))
	case r.method == methodListTools:
		s.answer(r, r.result(object{l.field: []object{diagnoseDefinition()}}))
		s.rescueListed = true
	case isList:
		s.answer(r, r.result(object{l.field: []object{}}))
	case r.method == methodCall && !r.waited:
		s.retry(r)
	default:
		s.answerWithTrouble(r)
	}
}

// retry has a call wait for another launch, if it asks for one or there is reason to hope.
func (s *session) retry(r *request) {
	survey, err := s.Look()
	if err == nil && survey.Fingerprint() != s.fingerprint {
		s.start()
	} else if r.tool == diagnoseTool && s.launch != nil && s.launch.overdue && !s.launch.downloading() {
		s.startBeside()
	}
	if r.tool == diagnoseTool || s.launch != nil {
		s.hold(r)
	} else {
		s.answerWithTrouble(r)
	}
}

func (s *session) answerWithTrouble(r *request) {
	if r.tool == diagnoseTool {
		s.answer(r, r.toolResult(s.trouble+tryAgain, false))
	} else {
		s.answer(r, r.failure(s.trouble+tryAgain))
	}
}

// relistTime is how long a client gets to fetch the tools that were announced.
const relistTime = time.Second

// confirmRepair answers diagnose_startup once the client has the server's
// tools. Claude Code would otherwise take the model's next turn without them.
func (s *session) confirmRepair(r *request) {
	if s.rescueListed {
		s.held = append(s.held, r)
		time.AfterFunc(relistTime, func() { s.post(s.toolsRelisted) })
		return
	}
	text := "The lcp server is running, and its tools are available. Begin with resolve_library.\n" + s.takeNotices()
	s.answer(r, r.toolResult(strings.TrimSpace(text), false))
}

func (s *session) toolsRelisted() {
	if s.rescueListed = false; s.launch == nil {
		s.release()
	}
}

func (s *session) rescueGreeting(r *request) object {
	version := r.get("params.protocolVersion").Str
	if !slices.Contains(legacyVersions, version) {
		version = legacyVersions[0]
	}
	return object{
		"protocolVersion": version,
		"capabilities":    object{"tools": object{"listChanged": true}},
		"serverInfo":      identity(),
		"instructions":    shorten(rescuePreface+s.trouble, maxInstructions),
	}
}

func diagnoseDefinition() object {
	return object{
		"name": diagnoseTool,
		"description": "Tells why the lcp server is not running, and how to fix that. Each call tries to start it again; " +
			"once it starts, its tools (resolve_library and others) replace this one. It changes no setting.",
		"inputSchema": object{"type": "object", "properties": object{}},
		"annotations": object{"destructiveHint": false, "idempotentHint": true},
	}
}
