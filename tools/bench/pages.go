//go:build linux

package main

import (
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const maxUntilUsable = 2 * time.Second

func maxPageSize(size int64) int64 { return 4*size + 300e3 }

func (b *bench) pages() {
	header("Input", "Writing", "Page", "Target", "Usable after", "Target")
	for _, input := range []string{"libclc.spv", "kernels_10k.bef"} {
		page := input + ".html"
		writing := measure(binspect("explore -o "+page, input))[0].time
		size, allowed, usable := sizeOf(page), maxPageSize(sizeOf(input)), untilUsable(page)
		row(input, milliseconds(writing), megabytes(size), b.target(megabytes(allowed), size <= allowed),
			milliseconds(usable), b.target(milliseconds(maxUntilUsable), usable <= maxUntilUsable))
	}
}

// untilUsable returns the median time in which a running browser loads a page and draws its first function.
func untilUsable(page string) time.Duration {
	output, err := exec.Command("pageshot", slices.Repeat([]string{page}, minRuns)...).Output()
	if err != nil {
		log.Fatalf("pageshot %s: %v", page, err)
	}
	var times []time.Duration
	for seconds := range strings.FieldsSeq(string(output)) {
		took, err := time.ParseDuration(seconds + "s")
		if err != nil {
			log.Fatal(err)
		}
		times = append(times, took)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		log.Fatal(err)
	}
	return info.Size()
}
