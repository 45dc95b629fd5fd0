package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"lcp-configure/config"
)

func newSchemaCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the config file's JSON Schema",
		Long: `Print the JSON Schema of .lcp-config.json. Save it, and give its path as "$schema"
in the config, for an editor to complete and check the keys.`,
		Example: `  lcp-configure schema > lcp-config.schema.json`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			encoder := json.NewEncoder(app.Out)
			encoder.SetIndent("", "  ")
			return encoder.Encode(config.Schema())
		},
	}
}
