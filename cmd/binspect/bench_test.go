package main

import (
	"flag"
	"io"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

var benchLine = flag.String("line", "", "the command line that BenchmarkCommand runs")

// BenchmarkCommand is for profiling any command on any input:
//
//	go test ./cmd/binspect -run - -bench Command -cpuprofile cpu.prof -line 'check /path/to/big.spv'
func BenchmarkCommand(b *testing.B) {
	args := strings.Fields(*benchLine)
	if len(args) == 0 {
		args = []string{"spirv", "cfg", testenv.Sample(b, "spirv/glow.spv")}
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := newApp(nil, io.Discard, io.Discard).run(args); err != nil {
			b.Fatal(err)
		}
	}
}
