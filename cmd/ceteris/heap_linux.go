package main

import "syscall"

// askForLargePages marks a stretch of the heap for pages of 2 MB, which Go itself never asks for.
func askForLargePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // without them, it is only slower
}
