package flow

import (
	"slices"
	"strings"

	"lcp-configure/plugin/project"
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

// verdict is the first problem with a count of the rest, or else the proof. None of it is ever cut short.
func verdict(s *session, d *diagnosis) []Section {
	if len(d.plan.Problems) == 0 {
		return []Section{{Whole: true, Text: func(p render.Page) string { return allIsWell(s, d, p) }}}
	}
	sections := problemSections(s, d)
	if d.report.OK {
		works := func(p render.Page) string { return success(p, "lcp works all the same: "+proofText(d.report)) }
		sections = append(sections, Section{Whole: true, Joined: true, Text: works})
	}
	return sections
}

func problemSections(s *session, d *diagnosis) []Section {
	first := d.plan.Problems[0]
	headline, rest := splitSentence(s.Page(0).ShortenPaths(first.Message))
	switch first.Code {
	case "env-not-created":
		headline, rest = "The project's environment does not exist yet.", strings.TrimSpace(headline+" "+rest)
		if len(s.project.subProjects) > 0 {
			headline = "A sub-project's environment does not exist yet."
		}
	case "lcp-too-old":
		headline, rest = "An installed lcp is too old for this project.", strings.TrimSpace(headline+" "+rest)
	case "lcp-not-found", "lcp-would-download":
		first.Evidence = nil // the list of launchers says the same
	}
	if after, found := strings.CutPrefix(headline, "the "); found {
		headline = "The " + after
	}
	cause := func(p render.Page) string {
		return p.Paragraph(render.Mark(first.Severity)+" ", render.Paint(render.Heading, render.Text(headline)))
	}
	detail := func(p render.Page) (out string) {
		if rest != "" {
			out = p.Paragraph("  ", render.Paint(render.Quiet, render.Text(rest)))
		}
		return out + p.Evidence(first.Finding)
	}
	conclusion := func(p render.Page) string {
		out := manualFix(s, first, p)
		if more := len(d.plan.Problems) - 1; more > 0 {
			out += p.Paragraph("  ", "And "+count(more, "more problem")+".")
		}
		return out
	}
	return []Section{
		{Whole: true, Text: cause},
		{Optional: true, Joined: true, Text: detail},
		{Whole: true, Joined: true, Text: conclusion},
	}
}

// hasDetail is true of a problem of which a small window shows only the first sentence.
func hasDetail(problem project.Problem) bool {
	_, rest := splitSentence(problem.Message)
	return rest != "" || len(problem.Evidence) > 0 || problem.Code == "env-not-created"
}

// splitSentence cuts a message after its first sentence.
func splitSentence(message string) (first, rest string) {
	if first, rest, found := strings.Cut(message, ". "); found {
		return first + ".", rest
	}
	return message, ""
}

// manualFix says what the person must do, where no choice does it for them.
func manualFix(s *session, problem project.Problem, p render.Page) string {
	if problem.MissingProgram != "" {
		advice := "The fix needs " + problem.MissingProgram + ", which is not on PATH. Install it, and check again."
		return p.Paragraph("  ", render.Text(advice))
	}
	isOffered := problem.Fix != nil && problem.Fix.Summary().Automatic || problem.Planned || isWizard(problem.Fix)
	if problem.FixLine == "" || isOffered || s.project.diagnosis.rebuildScope != "" {
		return ""
	}
	return p.Paragraph("  Run: ", render.Paint(render.Accent, render.Text(problem.FixLine)))
}

func allIsWell(s *session, d *diagnosis, p render.Page) (out string) {
	conclusion := "No fault was found: "
	switch tied := s.project.tiedEnvironments(); {
	case outsideProject(s):
		out, conclusion = notAProject(s, p), "lcp works all the same: "
	case tied > 0:
		out, conclusion = warning(p, count(tied, "environment")+" have an equal claim to this project."), "lcp works with the first: "
	case d.reconnect == "" && len(d.plan.Clients) > 0:
		out, conclusion = warning(p, "No agent is connected to lcp yet."), "lcp itself works: "
	case hasScanned(d.report):
		conclusion = "All is well: "
	}
	out += success(p, conclusion+proofText(d.report))
	aboutLibrary := func(f doctor.Finding) bool { return f.Severity == doctor.Info && f.Topic == doctor.TopicLibraries }
	if i := slices.IndexFunc(d.report.Findings, aboutLibrary); i >= 0 && s.Library != "" {
		out += p.BriefFindings(d.report.Findings[i : i+1])
	}
	return out
}

func notAProject(s *session, p render.Page) string {
	return warning(p, "The folder "+s.path(s.Dir)+" is not a Python project.")
}

// problemsStep shows every problem in full, with the fixes that the plan leaves out.
type problemsStep struct{}

func (problemsStep) screen(s *session) Screen {
	d := s.project.diagnosis
	if d == nil { // an approval has led back here
		return Screen{Phase: PhaseOverview, Busy: "Checking with a real connection"}
	}
	options := []Row{{Label: "Go back", Choose: back{}}}
	if len(d.plan.Steps) > 0 {
		options = append(options, planRow(s, d.plan.Steps))
	}
	for _, problem := range d.plan.Problems {
		fixes, fallbacks := problemChoices(s, d, problem)
		options = slices.Concat(options, fixes, fallbacks)
	}
	return Screen{
		Phase: PhaseOverview, Title: count(len(d.plan.Problems), "problem"), RolesYield: true,
		Sections: []Section{findings(problems(d.report)...)},
		Options:  defaultFirst(unique(options, func(row Row) string { return row.Label })...),
	}
}
