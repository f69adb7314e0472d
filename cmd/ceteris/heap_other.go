//go:build !linux

package main

func askForLargePages(int) {}
