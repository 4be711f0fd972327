//go:build manpages

package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	cobradoc "github.com/spf13/cobra/doc"
)

// main writes the man pages and the completion scripts of a release to a
// directory. The build tag keeps the Markdown converter out of the program.
func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run -tags manpages ./cmd/binspect DIR")
	}
	man, completions := filepath.Join(os.Args[1], "man"), filepath.Join(os.Args[1], "completions")
	root := newApp(os.Stdin, os.Stdout, os.Stderr).rootCommand()
	root.DisableAutoGenTag = true
	quoteMarkdown(root)
	header := cobradoc.GenManHeader{Section: "1", Source: "binspect", Manual: "binspect manual"}
	err := errors.Join(
		os.MkdirAll(man, 0o755),
		os.MkdirAll(completions, 0o755),
		cobradoc.GenManTree(root, &header, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "binspect.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_binspect")),
		root.GenFishCompletionFile(filepath.Join(completions, "binspect.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "binspect.ps1")),
	)
	if err != nil {
		log.Fatal(err)
	}
}

// quoteMarkdown keeps the help as it is written, which cobra takes for Markdown.
func quoteMarkdown(cmd *cobra.Command) {
	paragraphs := strings.Split(cmd.Long, "\n\n")
	for i, text := range paragraphs {
		if strings.HasPrefix(text, " ") {
			paragraphs[i] = "```\n" + text + "\n```"
		} else {
			paragraphs[i] = strings.NewReplacer("*", `\*`, "_", `\_`, "<", `\<`).Replace(text)
		}
	}
	cmd.Long = strings.Join(paragraphs, "\n\n")
	for _, sub := range cmd.Commands() {
		quoteMarkdown(sub)
	}
}
