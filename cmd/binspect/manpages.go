//go:build manpages

package main

import (
	"bytes"
	"errors"
	"fmt"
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
	err := errors.Join(
		os.MkdirAll(man, 0o755),
		os.MkdirAll(completions, 0o755),
		writeManPages(root, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "binspect.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_binspect")),
		root.GenFishCompletionFile(filepath.Join(completions, "binspect.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "binspect.ps1")),
	)
	if err != nil {
		log.Fatal(err)
	}
}

// writeManPages writes the page of a command, and of each one below it.
func writeManPages(cmd *cobra.Command, dir string) error {
	cmd.Long = quoteMarkdown(cmd.Long) + commandsInMarkdown(cmd)
	var page bytes.Buffer
	header := cobradoc.GenManHeader{Section: "1", Source: "binspect", Manual: "binspect manual"}
	if err := cobradoc.GenMan(cmd, &header, &page); err != nil {
		return err
	}
	// The page ends in cobra's SEE ALSO, which has only the parent and the children.
	text := strings.TrimSpace(page.String())
	for _, other := range related(cmd) {
		text += ", \\fB" + pageName(other) + "(1)\\fP"
	}
	err := os.WriteFile(filepath.Join(dir, pageName(cmd)+".1"), []byte(text+"\n"), 0o644)
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			err = errors.Join(err, writeManPages(sub, dir))
		}
	}
	return err
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// commandsInMarkdown lists the commands below one by question, as its help does.
func commandsInMarkdown(cmd *cobra.Command) string {
	var text strings.Builder
	for _, question := range questions {
		if list := commandList(answering(cmd, question.ID)); list != "" {
			fmt.Fprintf(&text, "\n\n**%s**\n\n```\n%s```", question.Title, list)
		}
	}
	return text.String()
}

// quoteMarkdown keeps help as it is written, which cobra takes for Markdown.
func quoteMarkdown(help string) string {
	paragraphs := strings.Split(help, "\n\n")
	for i, text := range paragraphs {
		if strings.HasPrefix(text, " ") {
			paragraphs[i] = "```\n" + text + "\n```"
		} else {
			paragraphs[i] = strings.NewReplacer("*", `\*`, "_", `\_`, "<", `\<`).Replace(text)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
