package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/binspect/binspect/internal/testenv"
)

// allCommands returns binspect itself and every command below it, but for cobra's own.
func allCommands() []*cobra.Command {
	var commands []*cobra.Command
	for next := []*cobra.Command{newApp(nil, nil, nil).rootCommand()}; len(next) > 0; next = next[1:] {
		commands, next = append(commands, next[0]), append(next, next[0].Commands()...)
	}
	return commands
}

// wordsOf returns the arguments that name a command.
func wordsOf(cmd *cobra.Command) []string { return strings.Fields(cmd.CommandPath())[1:] }

func helpOf(t *testing.T, cmd *cobra.Command) string {
	t.Helper()
	return string(mustRun(t, append(wordsOf(cmd), "--help")...))
}

// readsModules is false for the commands that hold others, and for schema.
func readsModules(cmd *cobra.Command) bool {
	return !cmd.HasSubCommands() && cmd.Name() != "schema"
}

func TestHelpIsWholeAndFitsATerminal(t *testing.T) {
	for _, cmd := range allCommands() {
		help := helpOf(t, cmd)
		for line := range strings.SplitSeq(help, "\n") {
			if utf8.RuneCountInString(line) > helpWidth {
				t.Errorf("%s has the long line %q", cmd.CommandPath(), line)
			}
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(help, " --"+f.Name+" ") {
				t.Errorf("%s does not list --%s", cmd.CommandPath(), f.Name)
			}
		})
	}
}

func TestEveryCommandIsListedUnderAQuestion(t *testing.T) {
	for _, cmd := range allCommands() {
		if !readsModules(cmd) {
			continue
		}
		listed := regexp.MustCompile(`\?\n(  .*\n)*  ` + nameOf(cmd) + `  `)
		cmd.VisitParents(func(parent *cobra.Command) {
			if !listed.MatchString(helpOf(t, parent)) {
				t.Errorf("%s does not list %s", parent.CommandPath(), nameOf(cmd))
			}
		})
	}
}

func TestSeeAlsoNamesOtherCommands(t *testing.T) {
	for _, cmd := range allCommands() {
		if !cmd.HasParent() || cmd.Name() == "schema" {
			continue
		}
		_, shown, _ := strings.Cut(helpOf(t, cmd), "\nSee also:")
		for name := range strings.SplitSeq(cmd.Annotations[seeAlsoKey], "\n") {
			if name == nameOf(cmd) || !strings.Contains(shown, "\n  "+name+"  ") {
				t.Errorf("%s points to %q, which is no other command", cmd.CommandPath(), name)
			}
		}
	}
}

// The examples in the help name files that need not exist, but their commands,
// flags and arguments must.
func TestHelpExamplesParse(t *testing.T) {
	t.Chdir(t.TempDir())
	example := regexp.MustCompile(`binspect ((?:[^ |>\n]+ ?)*)`)
	for _, cmd := range allCommands() {
		lines := example.FindAllStringSubmatch(cmd.Example, -1)
		if len(lines) == 0 {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for _, line := range lines {
			o := runWith(nil, strings.Fields(line[1])...)
			if message := string(o.stderr); strings.Contains(message, "usage: ") || strings.Contains(message, "did you mean") {
				t.Errorf("%s: %s", line[0], message)
			}
		}
	}
}

// A flag whose value is a word from a list offers that list.
func TestCompletions(t *testing.T) {
	// Only a request from a shell has completions registered.
	defer func(args []string) { os.Args = args }(os.Args)
	os.Args = []string{"binspect", cobra.ShellCompRequestCmd}
	// These take a number, a path, or a name that a file makes up.
	free := []string{"N", "OFFSET", "TIME", "FILE", "OUT", "DIR", "LIST", "ID", "ID=VALUE", "X", "A:B", "B:AFTER", "B:WAY"}
	freeFlags := []string{"kernel", "op", "name"}
	sample := testenv.Sample(t, "spirv/glow.spv")
	for _, cmd := range allCommands() {
		if cmd.HasParent() && !slices.Contains(offered(t, append(wordsOf(cmd.Parent()), "")...), cmd.Name()) {
			t.Errorf("%s is not offered", cmd.CommandPath())
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			value, _ := pflag.UnquoteUsage(f)
			if f.NoOptDefVal != "" || slices.Contains(free, value) || slices.Contains(freeFlags, f.Name) {
				return
			}
			if len(offered(t, append(wordsOf(cmd), sample, "--"+f.Name, "")...)) == 0 {
				t.Errorf("%s offers nothing for --%s", cmd.CommandPath(), f.Name)
			}
		})
	}
}

// offered returns what a shell gets for the last of some arguments.
func offered(t *testing.T, args ...string) []string {
	t.Helper()
	words := strings.Fields(string(mustRun(t, append([]string{cobra.ShellCompNoDescRequestCmd}, args...)...)))
	return words[:len(words)-1] // The last is a directive.
}

func TestReleaseHasAManPageForEveryCommand(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	generate := exec.Command("go", "run", "-tags", "manpages", "./cmd/binspect", dir)
	generate.Dir = testenv.Root(t)
	if out, err := generate.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	dashed := strings.NewReplacer(" ", "-").Replace
	for _, cmd := range allCommands() {
		page := string(testenv.Read(t, filepath.Join(dir, "man", dashed(cmd.CommandPath())+".1")))
		_, seeAlso, _ := strings.Cut(page, ".SH SEE ALSO")
		for _, other := range slices.Concat(related(cmd), cmd.Commands()) {
			if !strings.Contains(seeAlso, dashed(other.CommandPath())+"(1)") {
				t.Errorf("the page of %s does not point to %s", cmd.CommandPath(), nameOf(other))
			}
		}
	}
	for _, script := range []string{"binspect.bash", "_binspect", "binspect.fish", "binspect.ps1"} {
		if text := testenv.Read(t, filepath.Join(dir, "completions", script)); !strings.Contains(string(text), "__complete") {
			t.Errorf("%s does not ask the program", script)
		}
	}
}
