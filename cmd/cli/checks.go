package cli

import (
	"lcp-configure/plugin/client"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/probe/doctor"
)

// doctorChecks is the one list of the checks that live above doctor: those of the MCP clients.
func (app *App) doctorChecks() []doctor.Check {
	return []doctor.Check{
		client.Check,
		claude.Check,
	}
}
