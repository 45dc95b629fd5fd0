package main

import (
	"errors"
	"fmt"
	"runtime/debug"
)

type platform struct {
	tags      []string // sorted, as a file name needs them
	exeSuffix string
}

// A Linux binary is static, so one wheel serves glibc and musl. macOS 12 is the oldest that Go 1.26 supports.
var platforms = map[string]platform{
	"linux/amd64":   {tags: []string{"manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"}},
	"linux/arm64":   {tags: []string{"manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"}},
	"darwin/amd64":  {tags: []string{"macosx_12_0_x86_64"}},
	"darwin/arm64":  {tags: []string{"macosx_12_0_arm64"}},
	"windows/amd64": {tags: []string{"win_amd64"}, exeSuffix: ".exe"},
	"windows/arm64": {tags: []string{"win_arm64"}, exeSuffix: ".exe"},
}

// platformOf goes by the settings recorded in the binary, so that a wheel cannot be mislabelled.
func platformOf(settings []debug.BuildSetting) (platform, error) {
	values := map[string]string{}
	for _, setting := range settings {
		values[setting.Key] = setting.Value
	}
	if values["CGO_ENABLED"] != "0" {
		return platform{}, errors.New("it may need this machine's C library; build it with CGO_ENABLED=0")
	}
	target := values["GOOS"] + "/" + values["GOARCH"]
	found, known := platforms[target]
	if !known {
		return platform{}, fmt.Errorf("no wheel tag is known for %s", target)
	}
	return found, nil
}
