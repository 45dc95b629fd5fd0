package cli

import (
	"github.com/spf13/cobra"

	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

type discoverOptions struct {
	*App
	json bool
}

func newDiscoverCommand(app *App) *cobra.Command {
	options := discoverOptions{App: app}
	cmd := &cobra.Command{
		Use:   "discover",
		Short: "List the launchers and scan interpreters found",
		Long: `List every launcher and scan interpreter of this project, best first, each with
the reason it is listed. Only files are read; nothing is run.`,
		Example: `  lcp-configure discover
  lcp-configure discover --json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return options.run() },
	}
	cmd.Flags().BoolVar(&options.json, "json", false, "print one JSON document")
	return cmd
}

func (o discoverOptions) run() error {
	survey, err := o.open()
	if err != nil {
		return err
	}
	if o.json {
		return o.printJSON(newDiscovery(survey))
	}
	o.print(o.page(survey.Dir).Discovery(survey))
	return nil
}

type discovery struct {
	Launchers    []discoveredLauncher    `json:"launchers"`
	Interpreters []discoveredInterpreter `json:"interpreters"`
	// Problem says why no interpreter is chosen, and Fix how to repair that.
	Problem string        `json:"problem,omitempty"`
	Fix     string        `json:"fix,omitempty"`
	Skipped []locate.Skip `json:"skipped,omitempty"`
}

type discoveredLauncher struct {
	Argv    []string     `json:"argv"`
	Source  string       `json:"source"`
	Origin  probe.Origin `json:"origin"`
	Python  string       `json:"python,omitempty"`
	Problem string       `json:"problem,omitempty"`
}

type discoveredInterpreter struct {
	Python  string         `json:"python"`
	Version string         `json:"version"`
	Source  string         `json:"source"`
	Origin  probe.Origin   `json:"origin"`
	Manager locate.Manager `json:"manager,omitempty"`
	Chosen  bool           `json:"chosen"`
	Problem string         `json:"problem,omitempty"`
}

func newDiscovery(survey *probe.Survey) discovery {
	found := discovery{Launchers: []discoveredLauncher{}, Interpreters: []discoveredInterpreter{}, Skipped: survey.Project.Skipped}
	if fault := survey.ScanFault; fault != nil {
		found.Problem, found.Fix = fault.Detail, fault.Repair.Line(survey.Host)
	}
	for _, l := range survey.Launchers {
		entry := discoveredLauncher{Argv: l.Argv, Source: l.Source, Origin: l.Origin, Python: l.Env.Python}
		if l.Flaw != nil {
			entry.Problem = l.Flaw.Summary
		}
		found.Launchers = append(found.Launchers, entry)
	}
	for _, i := range survey.Interpreters {
		entry := discoveredInterpreter{
			Python: i.Python, Version: i.Version, Source: i.Source, Origin: i.Origin, Manager: i.Manager,
			Chosen: survey.Scans(i),
		}
		if i.Fault != nil {
			entry.Problem = i.Fault.Detail
		}
		found.Interpreters = append(found.Interpreters, entry)
	}
	return found
}
