package main

import (
	"bytes"
	"testing"
)

// outcome is what a run of the program leaves.
type outcome struct {
	stdout, stderr []byte
	code           exitCode
}

// runWith runs a command line in this process, with stdin as the input "-".
func runWith(stdin []byte, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	code, _ := newApp(bytes.NewReader(stdin), &stdout, &stderr).run(args)
	return outcome{stdout.Bytes(), stderr.Bytes(), code}
}

// mustRun returns the output of a command line that has to succeed.
func mustRun(t testing.TB, args ...string) []byte {
	t.Helper()
	o := runWith(nil, args...)
	if o.code != exitDone {
		t.Fatalf("binspect %v: exit code %d\n%s", args, o.code, o.stderr)
	}
	return o.stdout
}
