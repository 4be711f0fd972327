//go:build !manpages

package main

import "golang.org/x/sys/windows"

// prepareSystem has the console read the colors of standard error. The color
// package sees to standard output only, which may well be a file.
func prepareSystem() {
	var mode uint32
	if windows.GetConsoleMode(windows.Stderr, &mode) == nil {
		mode |= windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING
		_ = windows.SetConsoleMode(windows.Stderr, mode) // Only a console from before Windows 10 refuses.
	}
}

// endOfClosedPipe does nothing, as Windows has no signal for a closed pipe.
func endOfClosedPipe() {}
