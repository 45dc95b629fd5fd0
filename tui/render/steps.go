package render

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/plugin/project"
)

// Steps numbers a plan's steps, each with its commands or its diff.
func (p Page) Steps(steps []project.Step) string {
	var out strings.Builder
	digits := len(strconv.Itoa(len(steps)))
	indent := strings.Repeat(" ", digits+2)
	for i, step := range steps {
		out.WriteString(p.Paragraph(fmt.Sprintf("%*d. ", digits, i+1), Text(step.Label)))
		out.WriteString(p.Script(indent, step.Script))
		if i == 0 && step.Kind == project.StepEnvironment { // they come first, and one note serves for all
			out.WriteString(p.Paragraph(indent, Paint(Quiet, "This can run the project's own code.")))
		}
		if step.Change != nil {
			for line := range strings.Lines(p.Diff(step.Change.Draft.Changes())) {
				out.WriteString(indent + line)
			}
		}
		for _, note := range step.Notes {
			out.WriteString(p.Paragraph(indent, Paint(Quiet, Text(note))))
		}
	}
	return out.String()
}

// Script has a line for each command.
func (p Page) Script(indent string, script shell.Script) string {
	var out strings.Builder
	lead := indent + Quiet.Render("$ ")
	if p.Spoken {
		lead = indent + "Command: "
	}
	for _, command := range script {
		line := shell.Script{command}.Line(p.Host)
		if p.Host.OS != host.Windows && !strings.ContainsAny(line, `'"`) { // where a shell would expand it again
			line = strings.ReplaceAll(" "+line, " "+p.Host.Home()+"/", " ~/")[1:]
		}
		out.WriteString(p.Paragraph(lead, Paint(Accent, Text(line))))
	}
	return out.String()
}

// ShortenPaths shortens the paths in a sentence, as Path would.
func (p Page) ShortenPaths(text string) string {
	const separator = string(filepath.Separator)
	pairs := []string{" " + p.Host.Home() + separator, " ~" + separator}
	if p.Host.CanBeProject(p.Dir) {
		pairs = append([]string{" " + p.Dir + separator, " "}, pairs...)
	}
	return strings.NewReplacer(pairs...).Replace(" " + text)[1:]
}
