package flow

import (
	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/repair"
)

// question is one of those that edit the config, in the order they are asked.
type question int

const (
	noQuestion question = iota
	askRebuild
	askLostExpose
	askLauncher
	askScan
	askTimeout
	askRegistry
	askExpose
	askPreload
	askSave
)

var questionLabels = map[question]string{
	askLauncher: "Choose the launcher", askScan: "Choose the scan interpreter", askTimeout: "Change the scan timeout",
	askRegistry: "Choose the registry", askExpose: "Choose the libraries to expose", askPreload: "Choose the libraries to preload",
}

// drafts is a question's view of the change: without its own answer, and with it.
type drafts struct{ base, answered *repair.Change }

// stepFor is a question's step, unless the file needs something else first.
func stepFor(s *session, q question) step {
	file, fileErr := s.form.change(s.project, askLauncher)
	switch {
	case fileErr != nil:
		return fileErrorStep{fileErr}
	case file.Draft.NeedsRebuild():
		return rebuildStep{path: file.Draft.File().Path, problems: fileProblems(s.project, file.Draft.File())}
	case isFatal(file, config.KeyExpose):
		return lostExposeStep{survey: s.project.surveyAfter(file)}
	}
	var d drafts
	var err error
	if d.base, err = s.form.change(s.project, q); err == nil {
		d.answered, err = s.form.change(s.project, min(q+1, askSave))
	}
	if err != nil {
		return fileErrorStep{err}
	}
	switch q {
	case askLauncher:
		return newLauncherStep(s, d)
	case askScan:
		return newScanStep(s, d)
	case askTimeout:
		return timeoutStep{d}
	case askRegistry:
		return registryStep{d}
	case askExpose:
		return newExposeStep(s, d.answered)
	case askPreload:
		return newPreloadStep(s, d.answered)
	}
	return newReviewStep(d.base)
}

// questionFor is the question whose answer can fix a finding.
func questionFor(finding doctor.Finding) question {
	key := finding.Key
	if remedy, _ := finding.Fix.(doctor.Remedy); len(remedy.Set) > 0 {
		key = remedy.Set[0].Key
	}
	switch {
	case key == config.KeyScanTimeout:
		return askTimeout
	case key == config.KeyExpose:
		return askExpose
	case key == config.KeyPreload:
		return askPreload
	case key == config.KeyRegistries, finding.Topic == doctor.TopicRegistry:
		return askRegistry
	case key == config.KeyScanPython, finding.Topic == doctor.TopicScan:
		return askScan
	case key == config.KeyCommand, finding.Topic == doctor.TopicLauncher:
		return askLauncher
	}
	return noQuestion
}

// askToFix asks the one question that can fix a finding, in the file that has the faulty setting.
func askToFix(s *session, q question, finding doctor.Finding) Msg {
	active := s.project.survey.Config.Active
	inGlobal := active != nil && active.Scope == config.ScopeGlobal && len(active.Settings.Values(finding.Key)) > 0
	return sequence{form{scope: defaultScope(s.project.survey, s.Global || inGlobal), single: true, finding: &finding}, q}
}
