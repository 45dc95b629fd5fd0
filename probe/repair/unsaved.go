package repair

import (
	"errors"
	"fmt"
	"io/fs"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/config/shell"
	"lcp-configure/probe/doctor"
)

var notSaved = doctor.Define(doctor.Kind{
	Code: "config-not-saved", Severity: doctor.Error, Topic: doctor.TopicConfig,
	Meaning: "Nothing was written: the file is read-only or was changed meanwhile, or the disk is full.",
})

// NotSaved is the finding for an error of Save. Its fix ends in the remedy's command line.
func (c *Change) NotSaved(err error, remedy doctor.Remedy) doctor.Finding {
	var fix doctor.Fix = remedy
	if refusal, named := errors.AsType[*fs.PathError](err); named && errors.Is(err, safefile.ErrReadOnly) {
		allow := []string{"chmod", "u+w", refusal.Path}
		if c.before.Host.OS == host.Windows {
			allow = []string{"attrib", "-R", refusal.Path}
		}
		fix = doctor.Steps{doctor.RunScript{Label: "Make the file writable", Script: shell.Run(allow...), FullPaths: true}, remedy}
	}
	return notSaved.Found(fmt.Sprintf("The change was not saved: %v.", err), fix)
}
