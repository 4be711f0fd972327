package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	befanatomy "github.com/binspect/binspect/internal/bef/anatomy"
	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	spirvanatomy "github.com/binspect/binspect/internal/spirv/anatomy"
)

func (a *app) hexCommand() *cobra.Command {
	var (
		at   string
		full bool
	)
	cmd := a.build(command{
		use:   "hex FILE",
		short: "Show what each byte means",
		long: `Show the bytes beside their meaning, field by field. Only the start of a long
field, such as a tensor, is shown without --full. A damaged file is explained up
to the damage, and the rest is shown raw.

--at explains the record that holds one byte and where it sits, so any offset in
an error message can be looked up. In BEF, @N is an offset into another section.`,
		example: `  binspect hex shader.spv
  binspect hex shader.spv --at 0x180
  binspect hex model.bef --full | less
  binspect hex model.bef --at 196 --json | jq .field`,
		seeAlso: []string{"size", "spirv dis", "bef dump"},
		reports: []doc.Report{&bytemap.Hex{}, &bytemap.At{}},
		run: func(args []string) error {
			whole := !a.command.Flags().Changed("at")
			offset, err := parseOffset(at)
			if err != nil && !whole {
				return usageError{err}
			}
			report := func(l *bytemap.Map) (doc.Report, error) {
				if whole {
					return bytemap.NewHex(l, full), nil
				}
				return bytemap.NewAt(l, offset, full)
			}
			return a.inspect(args, run.Job{
				SPIRV: func(s *run.Subject) (doc.Report, error) {
					return report(spirvanatomy.Records(s.SPIRV.Module, s.Data))
				},
				BEF: func(s *run.Subject) (doc.Report, error) {
					return report(befanatomy.Records(s.BEF))
				},
			})
		},
	})
	cmd.Flags().StringVar(&at, "at", "", "explain the byte at an `OFFSET`, in decimal or after 0x")
	cmd.Flags().BoolVar(&full, "full", false, "show every byte of long fields")
	return cmd
}

// parseOffset does not take a leading zero for octal, since dumps pad with zeros.
func parseOffset(text string) (int, error) {
	digits, hexadecimal := strings.CutPrefix(strings.ToLower(text), "0x")
	base := 10
	if hexadecimal {
		base = 16
	}
	offset, err := strconv.ParseUint(digits, base, 63)
	if err != nil {
		return 0, fmt.Errorf("--at needs an offset such as 384 or 0x180, not %q", text)
	}
	return int(offset), nil
}
