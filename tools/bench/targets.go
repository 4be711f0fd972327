//go:build linux

package main

import "time"

// race is a peer, and the commands that must be some times faster than it.
type race struct {
	peer     string
	inputs   []string
	entrants []entrant
}

type entrant struct {
	command string
	target  float64
}

var races = []race{
	{"spirv-dis", []string{"libclc.spv", "chain-100000.spv"}, []entrant{{"spirv dis", 20}}},
	{"spirv-cfg", []string{"libclc.spv", "chain-100000.spv"}, []entrant{
		{"spirv cfg", 6}, {"spirv cfg --format dot", 6}, {"spirv cfg --json", 4},
	}},
	{"spirv-val", []string{"libclc.spv"}, []entrant{{"check", 20}}},
	{"spirv-val", []string{"llama"}, []entrant{
		{"check", 20}, {"spirv reflect --json", 45}, {"check --lint", 10}, {"spirv cost", 10},
	}},
	{"spirv-dis", []string{"libclc.spv"}, []entrant{{"spirv code", 5}}},
	{"spirv-val", []string{
		"chain-10000.spv", "loops-3000.spv", "ladder-10000.spv", "nest-300.spv", "functions-8000.spv",
	}, []entrant{{"check", 100}}},
	{"mlir-opt-19 --allow-unregistered-dialect --mlir-print-debuginfo", []string{"kernels_100k.bef"}, []entrant{
		{"bef dis", 30}, {"bef dump", 20},
	}},
}

const (
	maxStartup = 5 * time.Millisecond
	maxGrowth  = 15
)

// smallInputs are of about 2 KB.
var smallInputs = []string{"glow.spv", "attr_aggregates.bef"}

// workloads pairs each input with one of ten times its size.
var workloads = [][2]string{
	{"chain-10000.spv", "chain-100000.spv"},
	{"ladder-10000.spv", "ladder-100000.spv"},
	{"loops-3000.spv", "loops-30000.spv"},
	{"nest-100.spv", "nest-1000.spv"},
	{"switch-1600.spv", "switch-16000.spv"},
	{"functions-8000.spv", "functions-80000.spv"},
	{"straight-100000.spv", "straight-1000000.spv"},
	{"kernels_10k.bef", "kernels_100k.bef"},
}

func maxPeak(size int64) int64 { return 6*size + 20e6 }
