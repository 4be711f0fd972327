package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpWidth is the most columns that a line of help takes.
const helpWidth = 80

// The keys of annotations: a command's related commands, and a flag's heading.
const (
	seeAlsoKey = "see also"
	headingKey = "heading"
)

// The headings under which help lists flags.
const (
	ownFlags       = "Flags"
	validatorFlags = "Flags of spirv-val"
	commonFlags    = "Common flags"
)

// printUsage prints the help that follows a command's description. Cobra's own
// neither lists the commands two levels down nor wraps the flags.
func printUsage(cmd *cobra.Command) error {
	var text strings.Builder
	section := func(heading, body string) {
		if body != "" {
			fmt.Fprintf(&text, "\n%s\n%s", heading, body)
		}
	}
	text.WriteString("Usage:\n")
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "  %s COMMAND ...\n", cmd.CommandPath())
	}
	if !cmd.HasAvailableSubCommands() || !cmd.HasParent() {
		fmt.Fprintf(&text, "  %s\n", cmd.UseLine())
	}
	for _, question := range questions {
		section(question.Title, commandList(answering(cmd, question.ID)))
	}
	section("More commands:", commandList(answering(cmd, "")))
	if cmd.HasExample() {
		section("Examples:", cmd.Example+"\n")
	}
	for _, heading := range []string{ownFlags, validatorFlags, commonFlags} {
		section(heading+":", flagsUnder(cmd, heading).FlagUsagesWrapped(helpWidth))
	}
	section("See also:", commandList(related(cmd)))
	if cmd.HasAvailableSubCommands() {
		text.WriteString("\nEach command has examples and flags under --help.\n")
	}
	_, err := io.WriteString(cmd.OutOrStderr(), text.String())
	return err
}

// answering returns the commands below one that are listed under a question.
// The other commands are listed only by their parent.
func answering(parent *cobra.Command, question string) []*cobra.Command {
	var commands []*cobra.Command
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == question && cmd.IsAvailableCommand() {
			commands = append(commands, cmd)
		}
		if question != "" {
			commands = append(commands, answering(cmd, question)...)
		}
	}
	return commands
}

// related returns the commands that one points to.
func related(cmd *cobra.Command) []*cobra.Command {
	var commands []*cobra.Command
	for name := range strings.Lines(cmd.Annotations[seeAlsoKey]) {
		other, _, _ := cmd.Root().Find(strings.Fields(name)) // A test holds these to real names.
		commands = append(commands, other)
	}
	return commands
}

func commandList(commands []*cobra.Command) string {
	var list strings.Builder
	for _, cmd := range commands {
		fmt.Fprintf(&list, "  %-15s  %s\n", nameOf(cmd), cmd.Short)
	}
	return list.String()
}

// nameOf returns a command as it is typed after "binspect", as in "spirv cfg".
func nameOf(cmd *cobra.Command) string { return strings.TrimPrefix(cmd.CommandPath(), "binspect ") }

// listUnder puts a flag under a heading other than ownFlags.
func listUnder(heading string, flag *pflag.Flag) {
	flag.Annotations = map[string][]string{headingKey: {heading}}
}

// flagsUnder returns a command's flags of one heading, in the order of their adding.
func flagsUnder(cmd *cobra.Command, heading string) *pflag.FlagSet {
	set := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	set.SortFlags, cmd.Flags().SortFlags = false, false
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		headings := flag.Annotations[headingKey]
		if flag.Name != "help" && (slices.Contains(headings, heading) || headings == nil && heading == ownFlags) {
			set.AddFlag(flag)
		}
	})
	return set
}
