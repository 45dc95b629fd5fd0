package config

import (
	"slices"
	"strings"

	"lcp-configure/config/jsonc"
	"lcp-configure/config/safetext"
)

// lcp cannot use a registry URL that holds a password or a query, and repeats it to
// the agent in its errors. Such a URL never reaches Settings, and no Draft writes one.

var secretLeftOut = Edit{
	Kind: EditLeftOut, Key: KeyRegistries,
	What: "left out a registry: lcp cannot use a URL with a password or a query, and the file may be shared",
}

// withoutSecrets cuts a list before its first URL with a secret. The server uses
// only the first entry, and a later one must not take its place unasked.
func withoutSecrets(m parsed) parsed {
	first := slices.IndexFunc(m.values, func(url string) bool {
		_, found := safetext.StripSecrets(url)
		return found
	})
	if first < 0 {
		return m
	}
	cut := parsed{values: m.values[:first], code: CodeRegistryUnusable}
	cut.why = "holds " + show(strings.Join(strings.Fields(m.values[first]), "")) + ", and lcp cannot use a URL with a password or a query; " +
		"give a plain http:// or https:// address, with %40 for an @ in its path"
	for _, url := range m.values {
		if plain, _ := safetext.StripSecrets(url); plain != "" && (plain == url || strings.HasPrefix(plain, "http")) {
			cut.replacement = append(cut.replacement, plain)
		}
	}
	return cut
}

// dropSecrets takes such URLs out of a rebuilt file, also from a repeated or mistyped setting.
func (d *Draft) dropSecrets() error {
	file := d.File()
	for _, m := range d.doc.Root().Members() {
		key, _ := keyFor(m.Name)
		login := m.Name + ":" + m.Value.String() // salvage reads an unquoted user:password@host as a member
		wasLogin := safetext.Mask(login) != login && strings.Contains(plainText(d.original.Raw), login)
		if !wasLogin && (key != KeyRegistries || !file.holdsSecret(m.Value)) {
			continue
		}
		d.edits = append(d.edits, secretLeftOut)
		if err := d.doc.Delete(m.Name); err != nil {
			return err
		}
	}
	if kept := file.Settings.Registries; len(kept) > 0 && len(d.File().Settings.Registries) == 0 {
		return d.doc.Set(kept, string(KeyRegistries))
	}
	return nil
}

func (f *File) holdsSecret(value jsonc.Value) bool {
	return f.parseValue(KeyRegistries, value).code == CodeRegistryUnusable || safetext.Mask(value.String()) != value.String()
}
