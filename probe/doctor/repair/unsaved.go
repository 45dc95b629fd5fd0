package repair

import (
	"errors"
	"fmt"
	"io/fs"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/doctor"
)

var notSaved = doctor.Define(doctor.Kind{
	Code: "config-not-saved", Severity: doctor.Error, Topic: doctor.TopicConfig,
	Meaning: "Nothing was written: the file is read-only or was changed meanwhile, or the disk is full.",
})

// NotSaved is the finding for an error of Save. Its fix ends in the remedy's command line.
func (c *Change) NotSaved(err error, remedy doctor.Remedy) doctor.Finding {
	fix, system := doctor.Command(c.before, remedy.Args()...), c.before.Host.OS
	if refusal, named := errors.AsType[*fs.PathError](err); named && errors.Is(err, safefile.ErrReadOnly) {
		allow := []string{"chmod", "u+w", refusal.Path}
		if system == host.Windows {
			allow = []string{"attrib", "-R", refusal.Path}
		}
		fix = safetext.Chain(system, safetext.Command(system, allow...), fix)
	}
	return notSaved.Found(fmt.Sprintf("The change was not saved: %v.", err), fix)
}
