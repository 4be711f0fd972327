// Command screenshot turns colored terminal output into an SVG picture, for the
// manual. It reads standard input, and knows the codes that binspect writes.
package main

import (
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// The size of a character and the margin, in pixels.
const (
	cellWidth  = 8.43
	cellHeight = 16.4
	margin     = 16
)

const page = `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" xml:space="preserve" font-size="14" ` +
	`font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" fill="#d8dee9">
<rect width="100%%" height="100%%" rx="8" fill="#0d1117"/>
%s</svg>
`

// piece matches a color code, or words. Each run of words is placed on its
// own, so that columns line up in whatever font the viewer has.
var piece = regexp.MustCompile("\x1b\\[([0-9;]*)m|( +)|[^\x1b ]+(?: [^\x1b ]+)*")

func main() {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	var body strings.Builder
	rows, columns := 0, 0
	for line := range strings.Lines(string(text)) {
		rows++
		columns = max(columns, drawLine(&body, strings.TrimSuffix(line, "\n"), rows))
	}
	fmt.Printf(page, float64(columns)*cellWidth+2*margin, float64(rows)*cellHeight+2*margin, body.String())
}

// drawLine returns the width of the line, in columns.
func drawLine(w io.Writer, line string, row int) (column int) {
	style := ""
	for _, match := range piece.FindAllStringSubmatch(line, -1) {
		if match[0][0] == '\x1b' {
			style = attributes(match[1])
			continue
		}
		width := displaywidth.String(match[0])
		if match[2] == "" {
			_, _ = fmt.Fprintf(w, `<text x="%.1f" y="%.1f" textLength="%.1f"%s>%s</text>`+"\n",
				margin+float64(column)*cellWidth, margin+float64(row)*cellHeight-4, float64(width)*cellWidth,
				style, html.EscapeString(match[0]))
		}
		column += width
	}
	return column
}

// attributes returns how SVG spells a color code.
func attributes(code string) (style string) {
	if number, colored := strings.CutPrefix(code, "38;5;"); colored {
		number, code, _ = strings.Cut(number, ";")
		n, _ := strconv.Atoi(number)
		// From 16 on, the 256 colors are a cube with six of these steps a side.
		steps := [...]int{0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff}
		style = fmt.Sprintf(` fill="#%02x%02x%02x"`, steps[(n-16)/36], steps[(n-16)/6%6], steps[(n-16)%6])
	}
	switch {
	case strings.HasPrefix(code, "1"):
		style += ` font-weight="bold"`
	case code == "2":
		style += ` opacity=".55"`
	}
	return style
}
