//go:build !unix

package main

import "os"

// peakMemory is unknown here: Windows does not report it with the exit status.
func peakMemory(*os.ProcessState) int64 { return 0 }
