package library

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/tidwall/gjson"
)

// UnknownVersion is what lcp calls the version of a library whose metadata it cannot find.
const UnknownVersion = "0.0.0"

// manifestHead holds a manifest's header, which comes before its symbols.
const manifestHead = 64 << 10

// SetVersion copies a scan with another version in its header. It streams, since a scan can be tens of megabytes.
func SetVersion(from, to, version string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(text, manifestHead))
	if err != nil {
		return err
	}
	old := gjson.GetBytes(head, "manifest.library.version")
	if old.Type != gjson.String || old.Index == 0 {
		return errors.New("the manifest has no version in its header")
	}
	quoted, _ := json.Marshal(version) // text always encodes
	head = slices.Concat(head[:old.Index], quoted, head[old.Index+len(old.Raw):])
	return replaceFile(to, func(w io.Writer) error {
		zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
		_, err := io.Copy(zipped, io.MultiReader(bytes.NewReader(head), text))
		return errors.Join(err, zipped.Close())
	})
}
