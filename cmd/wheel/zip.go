package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"hash/crc32"
	"io/fs"
)

const (
	zipVersion     = 20       // 2.0, the first with deflate
	firstDayOf1980 = 1<<5 | 1 // the earliest date that a zip file can hold
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// zipFiles gives the same bytes for the same files.
func zipFiles(files []file) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, f := range files {
		if err := addFile(writer, f); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

// addFile compresses first, so that the sizes precede the data: installers unpack a wheel as it downloads.
func addFile(writer *zip.Writer, f file) error {
	var compressed bytes.Buffer
	compressor, err := flate.NewWriter(&compressed, flate.DefaultCompression)
	if err != nil {
		return err
	}
	_, err = compressor.Write(f.data)
	if err := errors.Join(err, compressor.Close()); err != nil {
		return err
	}
	header := &zip.FileHeader{
		Name: f.name, Method: zip.Deflate, CreatorVersion: zipVersion, ReaderVersion: zipVersion,
		CRC32: crc32.ChecksumIEEE(f.data), CompressedSize64: uint64(compressed.Len()), UncompressedSize64: uint64(len(f.data)),
		ModifiedDate: firstDayOf1980, // CreateRaw ignores Modified
	}
	header.SetMode(f.mode)
	entry, err := writer.CreateRaw(header)
	if err != nil {
		return err
	}
	_, err = compressed.WriteTo(entry)
	return err
}
