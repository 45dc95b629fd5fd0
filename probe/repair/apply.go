package repair

import (
	"context"
	"errors"
	"fmt"
	"io"

	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/install"
)

// ErrManual means that only a person can carry a fix out.
var ErrManual = errors.New("this fix cannot be run for you")

// Apply carries out a fix to which the person has agreed. Commands copy their output
// as it comes, and end with the context. The survey is out of date afterwards.
func Apply(ctx context.Context, survey *probe.Survey, fix doctor.Fix, output io.Writer) error {
	if fix == nil || !fix.Summary().Automatic {
		return ErrManual
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	switch fix := fix.(type) {
	case doctor.Remedy:
		return applyRemedy(ctx, survey, fix)
	case doctor.Install:
		if err := install.Run(ctx, survey.Host, fix.Plan.Script, output); err != nil {
			return err
		}
		install.RecordNewest(survey.Host, fix.Plan)
		return nil
	case doctor.RunScript:
		return install.Run(ctx, survey.Host, fix.Script, output)
	case doctor.Approve:
		return survey.Gate().Approve(fix.Pending)
	case doctor.Steps:
		for _, step := range fix {
			if err := Apply(ctx, survey, step, output); err != nil {
				return err
			}
		}
		return nil
	}
	return ErrManual
}

func applyRemedy(ctx context.Context, survey *probe.Survey, remedy doctor.Remedy) error {
	change, err := Propose(survey, remedy)
	if err != nil {
		return err
	}
	return change.ProbeAndSave(ctx)
}

var syncFailed = doctor.Define(doctor.Kind{
	Code: "sync-failed", Severity: doctor.Error, Topic: doctor.TopicScan,
	Meaning: "`--sync` could not create or sync an environment. The manager's own output is on stderr.",
})

// SyncFailed is the finding for a sync that did not succeed. Its fix tries again.
func SyncFailed(fix doctor.Fix, err error) doctor.Finding {
	return syncFailed.Found(fmt.Sprintf("The environment was not synced: %v", err), fix)
}

var installFailed = doctor.Define(doctor.Kind{
	Code: "install-failed", Severity: doctor.Error, Topic: doctor.TopicLauncher,
	Meaning:  "`--install` could not install lcp. The installer's own output is on stderr.",
	Silences: []doctor.Code{"lcp-not-found", "lcp-would-download"},
})

// InstallFailed is the finding for an install that did not succeed. Its fix tries again.
func InstallFailed(fix doctor.Fix, err error) doctor.Finding {
	return installFailed.Found(fmt.Sprintf("lcp was not installed: %v", err), fix)
}
