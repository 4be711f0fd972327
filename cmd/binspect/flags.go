package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/run"
)

// graphFormats are the further formats of a report that is a doc.Drawing.
var graphFormats = []run.Format{run.DOT, run.Mermaid, run.SVG}

func formatNames(further []run.Format) []string {
	names := []string{string(run.Table), string(run.Plain), string(run.JSON)}
	for _, f := range further {
		names = append(names, string(f))
	}
	return names
}

// formatOfFile returns the format that a file's extension asks for, or "".
func formatOfFile(path string) run.Format {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".json", ".jsonl", ".ndjson":
		return run.JSON
	case ".gv":
		return run.DOT
	case ".mmd":
		return run.Mermaid
	case ".dot", ".mermaid", ".svg", ".sarif", ".png", ".jpg", ".pdf", ".html":
		return run.Format(extension[1:])
	default:
		return ""
	}
}

// colorMode is a value of --color.
type colorMode string

const (
	colorAuto   colorMode = "auto"
	colorAlways colorMode = "always"
	colorNever  colorMode = "never"
)

var colorModes = []string{string(colorAuto), string(colorAlways), string(colorNever)}

func (c colorMode) on(w io.Writer) bool {
	if c != colorAuto {
		return c == colorAlways
	}
	return os.Getenv("NO_COLOR") == "" && isCapableTerminal(w)
}

// sharedFlags are the flags of every command that prints reports.
type sharedFlags struct {
	json   bool
	format run.Format
	color  colorMode
	output string
	jobs   int
}

func (f *sharedFlags) add(cmd *cobra.Command, further []run.Format) {
	formats := formatNames(further)
	flags := cmd.Flags()
	flags.BoolVar(&f.json, "json", false, "short for --format json")
	flags.StringVar((*string)(&f.format), "format", "", "write this `FORMAT`: "+pick.Alternatives(formats))
	flags.StringVar((*string)(&f.color), "color", string(colorAuto),
		"`WHEN` to use color: "+pick.Alternatives(colorModes))
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE`; its extension picks the format")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "use `N` processors (default all)")
	for _, name := range []string{"json", "format", "color", "output", "jobs"} {
		listUnder(commonFlags, flags.Lookup(name))
	}
	completeWith(cmd, "format", func() []string { return formats })
	completeWith(cmd, "color", func() []string { return colorModes })
}

// ownOutput makes a command's -o the name of a file that the command writes
// itself. Its report then goes to standard output.
func ownOutput(cmd *cobra.Command, path *string, usage string) {
	redefine(cmd, "output", usage).Value = (*pathValue)(path)
}

// redefine gives a flag that many commands have a meaning of this command's own.
func redefine(cmd *cobra.Command, name, usage string) *pflag.Flag {
	flag := cmd.Flags().Lookup(name)
	flag.Usage = usage
	listUnder(ownFlags, flag)
	return flag
}

type pathValue string

func (p *pathValue) String() string     { return string(*p) }
func (p *pathValue) Type() string       { return "string" }
func (p *pathValue) Set(s string) error { *p = pathValue(s); return nil }

// applyFlags checks the shared flags, and chooses the format.
func (a *app) applyFlags(further []run.Format) error {
	f := &a.flags
	if f.output == "-" {
		f.output = ""
	}
	namesOtherFormat := f.format != "" && f.format != run.JSON
	toTerminal := f.output == "" && isTerminal(a.stdout)
	switch {
	case !slices.Contains(colorModes, string(f.color)):
		return fmt.Errorf("--color is %s, not %q", pick.Alternatives(colorModes), f.color)
	case f.jobs < 0:
		return errors.New("--jobs cannot be negative")
	case a.topIsTooLow():
		return errors.New("--top needs a number above 0")
	case f.json && namesOtherFormat:
		return fmt.Errorf("--json contradicts --format %s", f.format)
	case f.json:
		a.format = run.JSON
	case f.format != "":
		a.format = f.format
	case formatOfFile(f.output) != "":
		a.format = formatOfFile(f.output)
	case f.color == colorAlways, toTerminal:
		a.format = run.Table
	default:
		a.format = run.Plain
	}
	if formats := formatNames(further); !slices.Contains(formats, string(a.format)) {
		return fmt.Errorf("this command writes %s, not %q", pick.Alternatives(formats), a.format)
	}
	parallel.SetJobs(f.jobs)
	return nil
}

func (a *app) topIsTooLow() bool {
	top, _ := a.command.Flags().GetInt("top") // Where there is no such flag, it is not changed.
	return top <= 0 && a.command.Flags().Changed("top")
}

// The width of tables when nothing tells it, and the least that is tried.
const (
	defaultWidth = 200
	minWidth     = 40
)

// medium describes the destination of the reports, for the renderer.
func (a *app) medium() render.Options {
	destination := a.stdout
	if a.flags.output != "" || a.format == run.SVG { // what is printed for SVG goes to Graphviz
		destination = nil
	}
	options := render.Options{
		Boxed:    a.format == run.Table,
		Color:    a.flags.color.on(destination),
		Terminal: isTerminal(destination),
	}
	if options.Boxed {
		options.Width = max(a.width(), minWidth)
	}
	return options
}

// width also asks standard error, for the sake of a pager behind a pipe.
func (a *app) width() int {
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		return min(columns, 10*defaultWidth)
	}
	for _, w := range []io.Writer{a.stdout, a.stderr} {
		if file, ok := w.(*os.File); ok && a.flags.output == "" {
			if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
				return columns
			}
		}
	}
	return defaultWidth
}

// isCapableTerminal reports whether w is a terminal that reads escape sequences.
func isCapableTerminal(w io.Writer) bool { return os.Getenv("TERM") != "dumb" && isTerminal(w) }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
