package config

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config/jsonc"
	"lcp-configure/config/safetext"
)

// Repair mends every problem marked Repairable. It changes how the file is
// written, never what it means.
func (d *Draft) Repair() error {
	if err := d.editable(); err != nil {
		return err
	}
	if err := d.doc.MakeStrict(); err != nil {
		return err
	}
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
	return nil
}

// Rebuild replaces a file that cannot be parsed with what can be read of it,
// repaired. That is a guess, so it needs consent; check ExposeLost afterwards.
// It fails if the file could not be read at all, and does nothing to a good one.
func (d *Draft) Rebuild() error {
	if d.doc != nil {
		return nil
	}
	doc, exposeLost := salvage(d.original)
	if d.original.Raw == nil || d.original.Fatal().Code == CodeTooLarge || len(doc.Root().Members()) > MaxKeys {
		return d.editable()
	}
	d.doc = doc
	d.edits = append(d.edits, Edit{Kind: EditRebuilt, Code: d.original.Fatal().Code, What: "rebuilt the file from what could be read"})
	var named []string
	for _, match := range keyName().FindAllStringSubmatch(plainText(d.original.Raw), -1) {
		named = append(named, match[1])
	}
	for _, key := range Keys {
		if slices.Contains(named, string(key)) && len(d.namesFor(key)) == 0 {
			d.edits = append(d.edits, Edit{Kind: EditLeftOut, Key: key, What: fmt.Sprintf("could not recover %s", key)})
		}
	}
	if exposeLost {
		d.exposeLost = "the broken file seems to have had an allow-list, which could not be recovered"
	}
	return d.Repair()
}

// salvage returns what can be read of a broken file, and whether that leaves
// out an allow-list: a name like "expose" was in the text and is not in the result.
func salvage(broken *File) (doc *jsonc.Document, exposeLost bool) {
	doc = jsonc.Salvage(broken.Raw)
	return doc, exposeWords(broken.Raw) > exposeWords(doc.Bytes()) || swallowsExpose(doc)
}

var (
	word    = safetext.Pattern(`[\pL_-]+`)
	keyName = safetext.Pattern(`(\w+)\W?\s*:`)
)

func exposeWords(raw []byte) int {
	words := word().FindAllString(plainText(raw), -1)
	return len(slices.DeleteFunc(words, func(w string) bool { return !namedLikeExpose(w) }))
}

// swallowsExpose reports whether a misplaced quote or bracket has made the
// allow-list part of another value.
func swallowsExpose(doc *jsonc.Document) bool {
	members := doc.Root().Members()
	return !slices.ContainsFunc(members, func(m jsonc.Member) bool { return namedLikeExpose(m.Name) }) &&
		slices.ContainsFunc(members, func(m jsonc.Member) bool {
			return !isAnnotation(m.Name) && exposeWords([]byte(m.Name+" "+m.Value.String())) > 0
		})
}

// plainText also reads UTF-16 that lacks its mark, as Salvage does.
func plainText(raw []byte) string { return strings.ReplaceAll(jsonc.Text(raw), "\x00", "") }
