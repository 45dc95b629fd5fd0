package config

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config/jsonc"
	"lcp-configure/config/safetext"
)

// Repair fixes every problem marked Repairable. It changes how the file is
// written, never what it means.
func (d *Draft) Repair() error {
	if err := d.checkEditable(); err != nil {
		return err
	}
	if err := d.doc.MakeStrict(); err != nil {
		return err
	}
	wasCommand := d.File().pythonIsCommand
	// One repair can rename the key that the next concerns, so read again each time.
	for range 4 * MaxKeys {
		repairs := d.File().repairs
		if len(repairs) == 0 {
			break
		}
		if err := repairs[0].apply(d.doc); err != nil {
			return fmt.Errorf("%s: %w", repairs[0].edit.What, err)
		}
		d.edits = append(d.edits, repairs[0].edit)
	}
	if wasCommand && !d.File().pythonIsCommand {
		return d.markLauncherOnly()
	}
	return nil
}

// Rebuild replaces a file that cannot be parsed with what can be read of it,
// repaired. That is a guess, so it needs consent; check ExposeLost afterwards.
// It fails if the file could not be read at all, and does nothing to a good one.
func (d *Draft) Rebuild() error {
	if d.doc != nil {
		return nil
	}
	if d.original.Raw == nil || d.original.Fatal().Code == CodeTooLarge {
		return d.checkEditable()
	}
	doc, exposeLost := d.original.salvage()
	if _, problem := parseObject(doc.Bytes()); problem != nil {
		return fmt.Errorf("%s: %w", d.original.Path, problem)
	}
	d.doc = doc
	d.edits = append(d.edits, Edit{Kind: EditRebuilt, Code: d.original.Fatal().Code, What: "rebuilt the file from what could be read"})
	named := keyName().FindAllStringSubmatch(plainText(d.original.Raw), -1)
	for _, key := range Keys {
		if slices.ContainsFunc(named, func(match []string) bool { return match[1] == string(key) }) && len(d.namesFor(key)) == 0 {
			d.edits = append(d.edits, Edit{Kind: EditLeftOut, Key: key, What: "could not recover " + string(key)})
		}
	}
	if err := d.dropSecrets(); err != nil {
		return err
	}
	if exposeLost {
		d.exposeLost = "the broken file seems to have had an allow-list, which could not be recovered"
	}
	return d.Repair()
}

var (
	word    = safetext.Pattern(`[\pL_-]+("\pL+)?`)
	keyName = safetext.Pattern(`(\w+)\W?\s*:`)
)

// salvage returns what can be read of a broken file. Its allow-list counts as
// lost if the result has none and any word of the text could have named one.
func (f *File) salvage() (doc *jsonc.Document, exposeLost bool) {
	doc = jsonc.Salvage(f.Raw)
	recovered := Parse(f.host, f.Path, f.Scope, doc.Bytes()).Settings.Expose
	words := word().FindAllString(plainText(f.Raw), -1)
	return doc, len(recovered) == 0 && slices.ContainsFunc(words, namedLikeExpose)
}

// plainText also reads UTF-16 that lacks its mark, as Salvage does.
func plainText(raw []byte) string { return strings.ReplaceAll(jsonc.Text(raw), "\x00", "") }
