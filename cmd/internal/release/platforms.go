package main

import (
	"fmt"
	"slices"
)

type platform struct {
	os, arch string // as Go names them
	// tags are the wheel's platform tags. A static binary runs under any C library; Go 1.26 needs macOS 12.
	tags []string
}

var platforms = []platform{
	{"linux", "amd64", []string{"manylinux_2_17_x86_64", "manylinux2014_x86_64", "musllinux_1_1_x86_64"}},
	{"linux", "arm64", []string{"manylinux_2_17_aarch64", "manylinux2014_aarch64", "musllinux_1_1_aarch64"}},
	{"darwin", "amd64", []string{"macosx_12_0_x86_64"}},
	{"darwin", "arm64", []string{"macosx_12_0_arm64"}},
	{"windows", "amd64", []string{"win_amd64"}},
	{"windows", "arm64", []string{"win_arm64"}},
}

func (p platform) String() string { return p.os + "/" + p.arch }

func (p platform) program() string {
	if p.os == "windows" {
		return "ceteris.exe"
	}
	return "ceteris"
}

// platformsNamed takes names such as linux/amd64. None means all.
func platformsNamed(names []string) ([]platform, error) {
	for _, name := range names {
		if !slices.ContainsFunc(platforms, func(p platform) bool { return p.String() == name }) {
			return nil, fmt.Errorf("there is no platform %q; choose from %v", name, platforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool {
		return len(names) > 0 && !slices.Contains(names, p.String())
	}), nil
}
