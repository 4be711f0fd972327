//go:build linux

// Command bench times binspect beside its peers, and prints Markdown tables.
// Run it through scripts/bench, which provides the programs and the inputs.
// It exits 1 if a target is missed.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && os.Args[1] == opcodeTest {
		os.Exit(hasOpcodes(os.Args[2:]))
	}
	flag.Parse()
	var b bench
	for _, part := range []struct {
		name string
		run  func()
	}{
		{"speed", b.speed}, {"startup", b.startup}, {"growth", b.growth}, {"memory", b.memory},
		{"pages", b.pages}, {"reduce", b.reduce},
	} {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), part.name) {
			fmt.Println()
			part.run()
		}
	}
	if b.missed > 0 {
		log.Fatalf("\n%d targets missed", b.missed)
	}
}

type bench struct{ missed int }

// target returns the cell that shows a target, and whether it is met.
func (b *bench) target(text string, met bool) string {
	if met {
		return text
	}
	b.missed++
	return text + " **missed**"
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	row(cells...)
	row(slices.Repeat([]string{"---"}, len(cells))...)
}

func (b *bench) speed() {
	header("binspect", "Peer", "Input", "Time", "Peer's", "Ratio", "Target", "Peak", "Peer's")
	for _, race := range races {
		for _, input := range race.inputs {
			peerInput := strings.Replace(input, ".bef", ".mlir", 1)
			lines := []string{race.peer + " " + peerInput}
			for _, e := range race.entrants {
				lines = append(lines, binspect(e.command, input))
			}
			costs := measure(lines...)
			for i, e := range race.entrants {
				ours, theirs := costs[i+1], costs[0]
				if ours.no {
					log.Fatalf("%s: it fails an input that %s accepts", lines[i+1], race.peer)
				}
				ratio := float64(theirs.time) / float64(ours.time)
				row("`"+e.command+"`", strings.Fields(race.peer)[0], input,
					milliseconds(ours.time), milliseconds(theirs.time),
					fmt.Sprintf("%.1f×", ratio), b.target(fmt.Sprintf("%g×", e.target), ratio >= e.target),
					megabytes(ours.peak), megabytes(theirs.peak))
			}
		}
	}
}

func (b *bench) startup() {
	header("Input", "Views", "Empty Go program", "Median extra time", "Slowest view", "Its extra time", "Target")
	for _, input := range smallInputs {
		var views []string
		for _, view := range viewsOf(input) {
			if view != pageView {
				views = append(views, view)
			}
			if drawsTables(view) {
				views = append(views, view+" --format table")
			}
		}
		b.startupOf(input, views...)
		b.startupOf(input, pageView) // which holds all the others, and would hide them
	}
}

func (b *bench) startupOf(input string, views ...string) {
	lines := []string{"empty-go"}
	for _, view := range views {
		lines = append(lines, binspect(view, input))
	}
	costs := measure(lines...)
	var extras []time.Duration
	for _, c := range costs[1:] {
		extras = append(extras, c.time-costs[0].time)
	}
	most := slices.Max(extras)
	slowest := views[slices.Index(extras, most)]
	slices.Sort(extras)
	row(input, fmt.Sprint(len(views)), milliseconds(costs[0].time), milliseconds(extras[len(extras)/2]),
		"`"+slowest+"`", milliseconds(most), b.target(milliseconds(maxStartup), most <= maxStartup))
}

func milliseconds(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func megabytes(n int64) string { return fmt.Sprintf("%.1f MB", float64(n)/1e6) }
