package draw

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// The time that Graphviz takes grows much faster than the graph, so a picture
// is refused at once if its DOT text is past a size that nobody could read,
// and given up if Graphviz takes too long.
const (
	maxSVGSource = 2 << 20
	maxSVGTime   = 2 * time.Minute
)

const svgAdvice = "pick one function with --function, or use --format dot"

// SVG lays out the DOT text that write produces, with Graphviz's dot program.
func SVG(w io.Writer, write func(w io.Writer) error) error {
	program, err := exec.LookPath("dot")
	if err != nil {
		return errors.New("SVG needs Graphviz's dot program: install the graphviz package " +
			"(apt, brew and winget have it), or use --format mermaid, which needs nothing")
	}
	var source svgSource
	if err := write(&source); err != nil || len(source) == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), maxSVGTime)
	defer cancel()
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, "-Tsvg")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(source), &complaint
	svg, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("dot has not laid out the graph after %v: %s", maxSVGTime, svgAdvice)
	case err != nil:
		return fmt.Errorf("dot failed (%w): %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	_, err = w.Write(svg)
	return err
}

// svgSource gathers DOT text up to the limit.
type svgSource []byte

func (s *svgSource) Write(p []byte) (int, error) {
	if len(*s)+len(p) > maxSVGSource {
		return 0, fmt.Errorf("the graph is too large for SVG, over %d MiB of DOT: %s", maxSVGSource>>20, svgAdvice)
	}
	*s = append(*s, p...)
	return len(p), nil
}
