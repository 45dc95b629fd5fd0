package render

import (
	"fmt"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
)

// Remedy words a remedy as a choice. One that names no key stands for the safe repairs of
// the active file, which may be nil. Keys are quoted, since "Remove command" reads as plain English.
func (p Page) Remedy(remedy doctor.Remedy, active *config.File) string {
	if active != nil && !remedy.Rebuild && len(remedy.Set)+len(remedy.Unset) == 0 {
		var repairs []string
		for _, problem := range active.Problems {
			if problem.Repairable {
				repairs = append(repairs, safeRepair(problem))
			}
		}
		if text := strings.Join(repairs, ", "); text != "" {
			return strings.ToUpper(text[:1]) + text[1:]
		}
	}
	shown := doctor.Remedy{Global: remedy.Global, Rebuild: remedy.Rebuild}
	for _, key := range remedy.Unset {
		shown.Unset = append(shown.Unset, `"`+key+`"`)
	}
	for _, setting := range remedy.Set {
		if setting.Key.IsPath() && len(setting.Values) == 1 {
			setting.Values = []string{p.Path(setting.Values[0])}
		}
		shown.Set = append(shown.Set, doctor.Setting{Key: `"` + setting.Key + `"`, Values: setting.Values})
	}
	return shown.String()
}

func safeRepair(problem config.Problem) string {
	switch problem.Code {
	case config.CodeLegacyName:
		return "rename " + config.LegacyFileName + " to " + config.ProjectFileName
	case config.CodeEncoding:
		return "save the file as plain UTF-8"
	case config.CodeTrailingComma:
		return "remove trailing commas"
	case config.CodeDuplicateKey:
		return "remove a repeat of " + string(problem.Key)
	case config.CodeMisspeltKey:
		return fmt.Sprintf("rename %q to %q", problem.Name, problem.Key)
	case config.CodeCommandIsPython:
		return "move command to python"
	}
	return "correct " + string(problem.Key)
}
