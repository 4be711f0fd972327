//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const pageView = "explore -o /dev/null"

// A view is a command line without its input, which goes in place of FILE or
// else last. OTHER is the first side of a diff, and LABEL the input's last block.
var (
	commonViews = []string{
		"info", "check", "size", "hex", "scan", "diff OTHER", "diff --summary OTHER", "find --name main",
		pageView,
	}
	befViews = []string{
		"bef dump", "bef dump --full", "bef dump --json", "bef functions", "bef kernels", "bef attrs", "bef nodes",
		"bef flow", "bef flow --format dot", "bef dis", "find --kernel *",
	}
	spirvViews = []string{
		"check --lint", "spirv cfg", "spirv cfg --json", "spirv cfg --format dot", "spirv functions", "spirv dom",
		"spirv calls", "spirv dis", "spirv code", "spirv cost", "spirv reflect", "spirv reflect --json",
		"spirv pipeline", "spirv id FILE LABEL", "spirv block FILE LABEL", "find --opcode *",
		"spirv rewrite --reorder-blocks -o /dev/null", "spirv extract --entry-point main -o /dev/null",
	}
)

// viewsOf returns the views that take an input. A shape's name starts with its format.
func viewsOf(input string) []string {
	name := filepath.Base(input)
	switch {
	case strings.HasSuffix(name, ".bef"), strings.HasPrefix(name, "bef_"):
		return slices.Concat(commonViews, befViews)
	case strings.HasPrefix(name, "scan_"):
		return []string{"scan"}
	case strings.HasPrefix(name, "text_"):
		return []string{"info", "check", "scan"}
	}
	return slices.Concat(commonViews, spirvViews)
}

// hasMemoryTarget is true of check and of the views that list a whole file.
func hasMemoryTarget(view string) bool {
	listings := []string{"hex", "spirv cfg", "spirv dom", "spirv dis", "spirv code", "bef dump", "bef dis"}
	return view == "check" || slices.ContainsFunc(listings, func(command string) bool {
		return strings.HasPrefix(view, command)
	})
}

func drawsTables(view string) bool {
	return !strings.Contains(view, "--json") && !strings.Contains(view, "--format") && !strings.Contains(view, " -o ")
}

// binspect returns the command line for a view of an input.
func binspect(view, input string) string {
	if !strings.Contains(view, "FILE") {
		view += " FILE"
	}
	if before, after, ok := strings.Cut(view, "LABEL"); ok {
		view = before + lastLabel(input) + after
	}
	other := input + otherSide
	if _, err := os.Stat(other); err != nil {
		other = input
	}
	return "binspect " + strings.NewReplacer("FILE", input, "OTHER", other).Replace(view)
}

// lastLabel leaves the reading to other processes, because Linux counts the peak
// of this one into that of every program that it starts.
func lastLabel(input string) string {
	const script = `binspect spirv dis --raw-id "$0" | awk '$3 == "OpLabel" { id = $1 } END { print id }'`
	return strings.TrimSpace(string(must(exec.Command("sh", "-c", script, input).Output())))
}
