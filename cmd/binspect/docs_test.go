package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/testenv"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n.*?```\n")
	// An exchange is a command and its output, up to the next prompt or the fence.
	exchange = regexp.MustCompile("(?m)^\\$ (.*)\n((?:(?:[^$`\n].*)?\n)*)")
)

// TestManualExamples runs each console block of the manual, in a directory that
// holds the samples. A line of three dots stands for any lines; output without
// one is rewritten by -update.
func TestManualExamples(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatal("no manual: ", err)
	}
	for _, page := range append(pages, filepath.Join(testenv.Root(t), "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, samples := range []string{"spirv", "bef", "tensorflow", "lint", "reflect", "pipeline"} {
				if err := os.CopyFS(dir, os.DirFS(testenv.Sample(t, samples))); err != nil {
					t.Fatal(err)
				}
			}
			text := consoleBlock.ReplaceAllStringFunc(string(testenv.Read(t, page)), func(block string) string {
				return exchange.ReplaceAllStringFunc(block, func(shown string) string { return runExample(t, dir, shown) })
			})
			isCurrent(t, page, []byte(text))
		})
	}
}

// runExample returns an exchange as it should stand in the manual.
func runExample(t *testing.T, dir, shown string) string {
	parts := exchange.FindStringSubmatch(shown)
	line, want := parts[1], parts[2]
	t.Run(line, func(t *testing.T) {
		if strings.Contains(line, "jq ") {
			testenv.Peer(t, "jq")
		}
		cmd := exec.Command(testenv.Peer(t, "sh"), "-c", line)
		cmd.Dir = dir
		got, _ := cmd.CombinedOutput() // a failure shows in the output
		pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllLiteralString(regexp.QuoteMeta(want), `(?:.*\n)*`)
		switch {
		case regexp.MustCompile(`\A` + pattern + `\z`).Match(got):
		case *update && !strings.Contains("\n"+want, "\n...\n"):
			shown = "$ " + line + "\n" + string(got)
		default:
			t.Errorf("the output is now:\n%s", got)
		}
	})
	return shown
}

func TestRulesPageIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(`# Rules

<!-- Made from the rules themselves, by: go test ./cmd/binspect -update -->

What ` + "`binspect check`" + ` looks for. An error makes it exit 1, and so does a warning under
` + "`--strict`. `--ignore RULE` silences a rule, and `--explain RULE`" + ` says why it matters and
what to do.

Where a feature of the device would make a place legal, an error becomes a warning that names the
feature. [Validation](validation.md) has those, and what is not checked.
`)
	var format, topic string
	for _, rule := range job.Rules() {
		if rule.AppliesTo != format {
			format, topic = rule.AppliesTo, ""
			fmt.Fprintf(&page, "\n## %s\n", input.Format(format).Name())
		}
		if rule.Topic != topic {
			topic = rule.Topic
			fmt.Fprintf(&page, "\n### %s\n\n| Rule | Severity | Broken when |\n| --- | --- | --- |\n", topic)
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", rule.Name, rule.Severity, rule.Summary)
	}
	isCurrent(t, filepath.Join(testenv.Root(t), "docs", "rules.md"), []byte(page.String()))
}
