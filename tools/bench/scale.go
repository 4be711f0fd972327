//go:build linux

package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// otherSide ends the name of a shape that is only there to be compared with another.
const otherSide = "_b"

func shapeNames() []string {
	entries, err := os.ReadDir("shapes/large")
	if err != nil {
		log.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), otherSide) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// A trial is one view of one input, held to a limit.
type trial struct {
	input, view string
	share       float64 // of the limit; above 1, it is missed
	got, limit  string
}

// report has a row for each view that misses its limit, with the input on which
// it is worst, and one for the closest of the other views. The standard error
// gets every miss.
func (b *bench) report(figure string, trials []trial) {
	slices.SortStableFunc(trials, func(x, y trial) int { return cmp.Compare(y.share, x.share) })
	var worst []trial
	runs, misses := map[string]int{}, map[string]int{}
	for _, t := range trials {
		if runs[t.view]++; runs[t.view] == 1 {
			worst = append(worst, t)
		}
		if t.share > 1 {
			misses[t.view]++
			log.Printf("%s on %s: %s, for a target of %s", t.view, t.input, t.got, t.limit)
		}
	}
	header("Command", "Inputs within the target", "Worst input", figure, "Target")
	for i, t := range worst {
		met, view := t.share <= 1, "`"+t.view+"`"
		if met {
			view += fmt.Sprintf(", the closest of the other %d", len(worst)-i)
		}
		within := fmt.Sprintf("%d of %d", runs[t.view]-misses[t.view], runs[t.view])
		row(view, within, strings.TrimPrefix(t.input, "shapes/"), t.got, b.target(t.limit, met))
		if met {
			return
		}
	}
}

func (b *bench) growth() {
	var trials []trial
	try := func(small, large string, views ...string) {
		for _, view := range views {
			growth := growthOf(binspect(view, small), binspect(view, large))
			trials = append(trials,
				trial{large, view, growth / maxGrowth, fmt.Sprintf("%.1f×", growth), fmt.Sprintf("%d×", maxGrowth)})
		}
	}
	for _, pair := range workloads {
		try(pair[0], pair[1], viewsOf(pair[0])...)
	}
	for _, name := range shapeNames() {
		views := viewsOf(name)
		try("shapes/small/"+name, "shapes/large/"+name, views...)
		// Start-up hides less of the next step, but all views would take hours over it.
		if slices.Contains(views, "check") {
			try("shapes/large/"+name, "shapes/huge/"+name, "check")
		}
	}
	b.report("Growth", trials)
}

// growthOf runs two lines once each, since there are thousands. It measures
// them with care if that comes anywhere near the limit.
func growthOf(small, large string) float64 {
	growth := float64(run(large).time) / float64(run(small).time)
	if growth < 0.8*maxGrowth {
		return growth
	}
	costs := measure(small, large)
	return float64(costs[1].time) / float64(costs[0].time)
}

func (b *bench) memory() {
	inputs := []string{"libclc.spv"}
	for _, pair := range workloads {
		inputs = append(inputs, pair[:]...)
	}
	for _, name := range shapeNames() {
		inputs = append(inputs, "shapes/huge/"+name)
	}
	var trials []trial
	for _, input := range inputs {
		allowed := maxPeak(sizeOf(input))
		for _, view := range viewsOf(input) {
			if hasMemoryTarget(view) {
				peak := run(binspect(view, input)).peak
				trials = append(trials,
					trial{input, view, float64(peak) / float64(allowed), megabytes(peak), megabytes(allowed)})
			}
		}
	}
	b.report("Peak", trials)
}
