package serve

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

const diagnoseTool = "diagnose_startup"

// maxInstructions stays under the 4096 characters at which Claude Code cuts them.
const maxInstructions = 4000

// Instructions cannot be replaced, so these must also be true after a repair.
const rescuePreface = `lcp describes the API of this project's installed Python libraries. ` +
	`Its server was not available when this connection opened. ` +
	`If resolve_library is among this server's tools, it is available now: use it, and ignore the report below. ` +
	`Otherwise tell the user the cause and the fix. After a repair, call ` + diagnoseTool + `: it starts the server on this connection.

The report from when the connection opened:
`

// tryAgain names the tool that was called, since a client that never fetches the list again has no diagnose_startup.
func tryAgain(r *request) string {
	tool := diagnoseTool
	if r.method == methodCall && r.tool() != diagnoseTool {
		tool = "this tool again, or " + diagnoseTool + " if that has replaced it"
	}
	return "\n\nAfter the fix, call " + tool + ". It tries again, and needs no reconnect."
}

// crashPause is how long lcp's tools start no server after a crash loop.
const crashPause = 30 * time.Second

func identity() object { return object{"name": "lcp-configure", "version": "1"} }

// enterRescue makes the session the rescue server, or gives that a new cause.
func (s *session) enterRescue(next rescuing) {
	previous, wasRescuing := s.state.(rescuing)
	s.setState(next)
	if next.cause != previous.cause {
		s.log.note(next.cause)
		s.saveStart(nil)
	}
	if !wasRescuing {
		s.toolsReplaced()
	}
	s.flushQueue()
}

// rescue answers a request in place of lcp.
func (s *session) rescue(st rescuing, r *request) {
	switch l, isList := listMethods[r.method]; {
	case r.method == methodInitialize, r.method == methodDiscover:
		s.answerHandshake(r, r.result(rescueHandshakeResult(r, st.cause)))
	case r.method == methodListTools:
		s.answer(r, r.result(object{l.field: []object{diagnoseDefinition()}}))
		s.view.hasRescueTools = true
	case isList:
		s.answer(r, r.result(object{l.field: []object{}}))
	case r.method == methodCall && !r.wasQueued:
		s.retry(st, r)
	case r.tool() == diagnoseTool:
		s.answer(r, r.toolResult(st.cause+tryAgain(r), false))
	default:
		s.answer(r, r.failure(st.cause+tryAgain(r)))
	}
}

// retry queues a tool call for a launch. Calls that arrive together share one.
func (s *session) retry(st rescuing, r *request) {
	survey, err := s.Survey()
	switch {
	case err == nil && survey.Fingerprint() != s.project.fingerprint:
		s.start()
	case st.launch == nil && r.tool() != diagnoseTool && s.isPausedByCrashes():
		s.answer(r, r.failure(st.cause+tryAgain(r)))
		return
	case st.launch != nil && st.launch.overdue && !st.launch.isDownloading() && !slices.ContainsFunc(s.queue.pending, (*request).isRequest):
		s.startSecondLaunch(st)
	}
	s.enqueue(r)
}

func (s *session) isPausedByCrashes() bool {
	return len(s.crashes) >= maxCrashes && time.Since(s.crashes[len(s.crashes)-1]) < crashPause
}

// startSecondLaunch tries again and keeps the oldest launch, which may be slow and not stuck.
func (s *session) startSecondLaunch(st rescuing) {
	if l := s.newLaunch(); l != nil {
		l.overdue, l.progress = true, maps.Clone(st.launch.progress)
		s.setState(rescuing{cause: st.cause, launch: l, slow: cmp.Or(st.slow, st.launch)})
	}
}

// relistTimeout is how long a client gets to fetch the tools that were announced.
const relistTimeout = time.Second

// confirmRepair answers diagnose_startup once the client has lcp's tools.
// Claude Code would otherwise take the model's next turn without them.
func (s *session) confirmRepair(r *request) {
	if s.view.hasRescueTools {
		s.queue.pending = append(s.queue.pending, r)
		time.AfterFunc(relistTimeout, func() { s.post(s.toolsRelisted) })
		return
	}
	text := "The lcp server is running, and its tools are available. Begin with resolve_library. " +
		"If you are not offered it, ask the user to reconnect this server.\n" + s.view.takeNotices()
	s.answer(r, r.toolResult(strings.TrimSpace(text), false))
}

func (s *session) toolsRelisted() {
	s.view.hasRescueTools = false
	if s.launch() == nil {
		s.flushQueue()
	}
}

func rescueHandshakeResult(r *request, cause string) object {
	result := object{
		"capabilities": object{"tools": object{"listChanged": true}},
		"instructions": truncate(rescuePreface+cause, maxInstructions),
	}
	if r.method == methodDiscover {
		result["supportedVersions"], result["_meta"] = []string{modernVersion}, object{metaPrefix + "serverInfo": identity()}
	} else {
		result["protocolVersion"], result["serverInfo"] = legacyVersionFor(r.message), identity()
	}
	return result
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
