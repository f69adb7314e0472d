// Package version is the one home of the version number. The binary, the archives and the wheels take it from
// here. R reads a package's version only from its DESCRIPTION, so a test holds that line to this one.
package version

import "runtime/debug"

// Number is the release.
const Number = "0.3.0"

// Full is the release, and the commit if the build recorded it.
func Full() string {
	if info, known := debug.ReadBuildInfo(); known {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" && len(setting.Value) >= 12 {
				return Number + "+" + setting.Value[:12]
			}
		}
	}
	return Number
}
