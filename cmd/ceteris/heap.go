package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// Most commands end within a tenth of a second, and would spend half of it collecting garbage and faulting in pages.
const (
	usualRoom = 64 << 20
	// largeFile is the size from which preparing more room costs less than it saves.
	largeFile = 24 << 20
	largeRoom = 160 << 20
)

// collected is closed once the postponed collection has come, and its usual pace is restored. It is nil in tests.
var collected chan struct{}

// postponeCollection lets the heap reach a size, rather than the usual 4 MB, before its next collection.
func postponeCollection(size int) {
	usual, done := debug.SetGCPercent(size/(4<<20)*100), make(chan struct{})
	collected = done
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		close(done)
	}, usual)
}

// makeRoomFor prepares the heap for reading a large file. The room takes no memory until it is used.
func makeRoomFor(path string) {
	if info, err := os.Stat(path); collected == nil || err != nil || info.Size() < largeFile {
		return
	}
	debug.SetGCPercent(-1) // or taking the room would start a collection of its own
	askForLargePages(largeRoom)
	runtime.GC() // frees that stretch for what comes next
	<-collected
	postponeCollection(largeRoom)
}
