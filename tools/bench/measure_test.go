//go:build linux

package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestMeasureKeepsTheVerdict(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "binspect"), []byte("#!/bin/sh\nexit $1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if costs := measure("binspect 0", "binspect 1"); costs[0].no || !costs[1].no {
		t.Errorf("got %+v, want only the second to answer no", costs)
	}
}
