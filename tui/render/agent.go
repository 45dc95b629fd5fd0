package render

import (
	"fmt"
	"strings"

	"lcp-configure/plugin/client/agent"
)

var agentStages = map[agent.Stage]string{
	agent.StageCLI:    "Claude Code is installed",
	agent.StageSignIn: "Claude Code is signed in",
	agent.StageServer: "The server connects to it",
	agent.StageCall:   "The agent calls the tool",
	agent.StageResult: "The tool gives the project's version",
}

// AgentStep is one stage of the proof through an agent, in plain text.
func AgentStep(step agent.Step) string {
	line := agentStages[step.Stage]
	if step.Detail != "" {
		line += ": " + Text(step.Detail)
	}
	switch step.State {
	case agent.Passed:
		return MarkGood + " " + line
	case agent.Failed:
		return MarkBad + " " + line + ": no"
	case agent.Interrupted:
		return MarkWarn + " " + line + ": interrupted"
	}
	return MarkNote + " " + line + "…"
}

// Agent shows the stages that the proof through an agent reached.
func (p Page) Agent(result agent.Result) string {
	var out strings.Builder
	out.WriteString(Heading.Render("Through a real agent") + "\n")
	for _, step := range result.Stages {
		out.WriteString(p.Paragraph("", AgentStep(step)))
	}
	if result.CostUSD != nil {
		out.WriteString(Quiet.Render(fmt.Sprintf("Claude Code puts the cost at $%.4f.", *result.CostUSD)) + "\n")
	}
	return out.String()
}
