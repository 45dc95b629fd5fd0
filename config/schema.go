package config

import _ "embed" // for Schema

// Schema is the config file's JSON Schema, for editors. It describes the file as
// Draft writes it; the reader forgives more.
//
//go:embed schema.json
var Schema string
