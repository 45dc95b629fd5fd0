package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/config"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/repair"
	"lcp-configure/tui/render"
)

// scriptedReport is doctor's report, plus what was changed, or with --dry-run would be.
type scriptedReport struct {
	doctor.Report
	Changes []config.Edit `json:"changes"`
	Diff    string        `json:"diff"`
	Written bool          `json:"written"`
}

// runScripted is --non-interactive: sync, edit, probe, save, install, prove.
func (o configureOptions) runScripted(ctx context.Context) error {
	survey, err := o.open()
	if err != nil {
		return err
	}
	change, err := o.beginChange(survey)
	if err != nil {
		return err
	}
	result := scriptedReport{Changes: []config.Edit{}}
	var failures []doctor.Finding
	if o.sync && change.Draft.File().Fatal() == nil { // first, since the flags may name what it creates
		failures = o.syncEnvironments(ctx, change.Survey(), &result)
		survey = project.Open(survey.Host, survey.Dir)
		if change, err = o.beginChange(survey); err != nil {
			return err
		}
	}
	if o.exposeDeclared && !change.Draft.NeedsRebuild() && len(failures) == 0 {
		if o.remedy, err = withDeclaredExposed(ctx, change.Survey(), o.remedy); err != nil {
			return err
		}
		if change, err = o.beginChange(survey); err != nil {
			return err
		}
	}
	extra := change.Blockers(ctx)
	accepted := len(extra) == 0 && change.Draft.File().Fatal() == nil
	if accepted {
		extra = change.Warnings(ctx)
		after, err := o.commit(ctx, change, survey, &result)
		accepted = err == nil
		if accepted {
			survey = after
		} else {
			extra = []doctor.Finding{change.NotSaved(err, o.remedy)}
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if !accepted {
		o.say("Nothing was written. As things stand:\n")
	}
	result.Report = o.diagnose(ctx, survey)
	if o.install && accepted && result.Launcher == nil && ctx.Err() == nil {
		extra = append(extra, o.installLCP(ctx, survey, &result)...)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	result.Add(append(failures, extra...)...)
	return o.conclude(result.OK, o.json, result, "\n"+o.page(survey.Dir).Report(result.Report))
}

// beginChange makes the edits that the flags ask for. A file that cannot be
// parsed is no error here, since the report is the place to show its line.
func (o configureOptions) beginChange(survey *probe.Survey) (*repair.Change, error) {
	change, err := repair.For(survey, o.remedy)
	switch {
	case change != nil && change.Draft.NeedsRebuild():
		return change, nil
	case errors.Is(err, repair.ErrNoProject), errors.As(err, new(*config.Problem)):
		return nil, usageError{err}
	}
	return change, err
}

// withDeclaredExposed adds the declared dependencies to the names that a remedy exposes.
func withDeclaredExposed(ctx context.Context, survey *probe.Survey, remedy doctor.Remedy) (doctor.Remedy, error) {
	names, err := project.DeclaredImports(ctx, survey)
	if err != nil {
		if survey.ScanFault != nil || survey.Drift() != nil {
			err = fmt.Errorf("%w; --sync installs the dependencies", err)
		}
		return remedy, fmt.Errorf("--expose-declared wrote nothing: %w", err)
	}
	var settings []doctor.Setting
	for _, setting := range remedy.Set {
		if setting.Key == config.KeyExpose {
			names = append(names, setting.Values...)
		} else {
			settings = append(settings, setting)
		}
	}
	settings = append(settings, doctor.Setting{Key: config.KeyExpose, Values: names})
	remedy.Set = settings
	return remedy, nil
}

// commit shows the change, saves it unless this is a dry run, and returns the project as it then is.
func (o configureOptions) commit(
	ctx context.Context, change *repair.Change, before *probe.Survey, result *scriptedReport,
) (*probe.Survey, error) {
	page, path := o.page(before.Dir), change.Draft.Path()
	if len(change.Draft.Changes()) == 0 {
		o.say("Nothing to write: no flag or safe repair changes the config.\n")
		for _, key := range o.remedy.Unset {
			o.say(page.Paragraph("  "+render.MarkNote+" ", render.Text(fmt.Sprintf("It has no key %q.", key))))
		}
		return before, nil
	}
	diff := page.Diff(change.Draft.Changes())
	edits := change.Draft.Edits()
	o.say(diff + "\n" + page.Edits(edits) + "\n")
	if !o.dryRun {
		if err := change.Save(ctx); err != nil {
			return nil, err
		}
	}
	result.Changes, result.Diff, result.Written = append(result.Changes, edits...), ansi.Strip(diff), !o.dryRun
	if o.dryRun {
		o.say(page.Paragraph("", "Dry run: "+page.Path(path)+" was not written. With the change, doctor would say:"))
		return change.Survey(), nil
	}
	o.say("Wrote " + page.Path(path) + ". " + render.Quiet.Render("To take it back: "+render.Text(doctor.Command(before, "undo"))) + "\n")
	return project.Open(before.Host, before.Dir), nil
}

func (o configureOptions) diagnose(ctx context.Context, survey *probe.Survey) doctor.Report {
	return doctorOptions{App: o.App, library: o.library, offline: o.offline}.diagnose(ctx, survey)
}

// say prints text for a person, which has no place beside a JSON document.
func (o configureOptions) say(text string) {
	if !o.json {
		o.print(text)
	}
}
