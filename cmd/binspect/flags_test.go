package main

import (
	"io"
	"os"
	"testing"

	"github.com/binspect/binspect/internal/run"
)

// What goes to a terminal must be escaped, and pass above the progress bar.
func TestWhetherReportsGoToTheTerminal(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil || !isTerminal(terminal) {
		t.Skip("no pseudo-terminal here")
	}
	t.Cleanup(func() { _ = terminal.Close() })
	for _, c := range []struct {
		flags sharedFlags
		want  bool
	}{
		{sharedFlags{}, true},
		{sharedFlags{output: "-"}, true},
		{sharedFlags{output: "out.txt"}, false},
		{sharedFlags{format: run.DOT}, true},
		{sharedFlags{format: run.SVG}, false},
	} {
		a := newApp(nil, terminal, io.Discard)
		a.command = a.infoCommand()
		a.flags = c.flags
		a.flags.color = colorAuto
		if err := a.applyFlags(graphFormats); err != nil {
			t.Fatal(err)
		}
		if got := a.medium().Terminal; got != c.want {
			t.Errorf("with %+v: got %v, want %v", c.flags, got, c.want)
		}
	}
}
