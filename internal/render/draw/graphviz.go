package draw

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/binspect/binspect/internal/child"
)

// runDot returns the SVG that a dot program makes of some DOT text.
func runDot(program string, source []byte, limit time.Duration) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var svg, complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, "-Tsvg")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(source), &svg, &complaint
	err := child.Run(cmd)
	said := ""
	if text := bytes.TrimSpace(complaint.Bytes()); len(text) > 0 {
		said = ": " + string(text)
	}
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("dot has not laid out the graph after %v: %s", limit, svgAdvice)
	case err != nil:
		return nil, fmt.Errorf("dot failed (%w)%s", err, said)
	case !bytes.Contains(svg.Bytes(), []byte("</svg>")):
		return nil, fmt.Errorf("dot wrote no whole picture%s", said)
	}
	return svg.Bytes(), nil
}
