//go:build linux

package main

import (
	"log"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A command runs at least minRuns times, and then on until it has had its time.
const (
	minRuns     = 5
	maxRuns     = 101
	timeForEach = 600 * time.Millisecond
)

type cost struct {
	time time.Duration // the median wall time
	peak int64         // the largest resident set, in bytes
	no   bool          // some run exited with a status other than 0
}

// measure runs command lines in rotation, so that a change in the machine's
// load falls on all of them.
func measure(lines ...string) []cost {
	costs := make([]cost, len(lines))
	times := make([][]time.Duration, len(lines))
	spent := make([]time.Duration, len(lines))
	for round := range maxRuns {
		for i, line := range lines {
			if round < minRuns || spent[i] < timeForEach {
				once := run(line)
				times[i] = append(times[i], once.time)
				spent[i] += once.time
				costs[i].peak = max(costs[i].peak, once.peak)
				costs[i].no = costs[i].no || once.no
			}
		}
	}
	for i := range costs {
		slices.Sort(times[i])
		costs[i].time = times[i][len(times[i])/2]
	}
	return costs
}

// run discards the output. A command may answer no, or find its input broken.
// If it fails in any other way it has not done the work, and the benchmark ends.
func run(line string) cost {
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	var messages strings.Builder
	cmd.Stderr = &messages
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if err != nil && !answered(cmd, messages.String()) {
		log.Fatalf("%s: %v\n%.1000s", line, err, messages.String())
	}
	return cost{took, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10, err != nil}
}

// answered tells binspect's verdict on a file from a crash or a mistake in the
// command line. It may give up only on a shape, or on a page that is too large.
func answered(cmd *exec.Cmd, messages string) bool {
	if cmd.Args[0] != "binspect" {
		return false
	}
	mayGiveUp := strings.Contains(cmd.String(), " shapes/") || strings.Contains(messages, "a page takes up to")
	blamesFile := !strings.Contains(messages, "\nusage: ") && !strings.Contains(messages, "\ngoroutine ")
	status := cmd.ProcessState.ExitCode()
	return status == 1 || status == 2 && mayGiveUp && blamesFile
}
