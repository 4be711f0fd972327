package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/scan"
)

func (a *app) scanCommand() *cobra.Command {
	var dir string
	cmd := a.build(command{
		use:   "scan FILE...",
		short: "Find the modules inside a library, a cache or any file",
		long: `Find the SPIR-V modules and BEF files inside other files, at any alignment
and in files of any size. Show the offset, size and entry points of each and,
in an ELF file, the name of its symbol. A module that breaks off before its end
is shown apart, as a fragment.

Exit 1 if a FILE holds no module or, for a directory, if no file in it does.`,
		example: `  binspect scan libggml-vulkan.so
  binspect scan pipeline.cache --extract shaders/
  binspect scan --json build/ | jq '.file, (.modules | length)'
  zstdcat cache.zst | binspect scan -`,
		seeAlso: []string{"info", "find"},
		reports: []doc.Report{&scan.Report{}},
		run:     func(args []string) error { return a.finish(job.Scan(a.runner(), args, dir)) },
	})
	addExtractFlag(cmd, &dir, "write each module to a new file in `DIR`, never over an existing one")
	return cmd
}
