package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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

func manualPages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatal("no manual: ", err)
	}
	return append(pages, filepath.Join(testenv.Root(t), "README.md"))
}

// TestManualExamples runs each console block of the manual, in a directory that
// holds the samples. A line of three dots stands for any lines; output without
// one is rewritten by -update.
func TestManualExamples(t *testing.T) {
	for _, page := range manualPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, samples := range []string{"spirv", "bef", "tensorflow", "lint", "reflect", "pipeline", "cost"} {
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

// Each link within the manual leads to a heading that exists.
func TestManualLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]*)#([\w-]+)\)`)
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range manualPages(t) {
		for _, parts := range link.FindAllStringSubmatch(string(testenv.Read(t, page)), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(parts[1], filepath.Base(page)))
			var anchors []string
			for _, title := range heading.FindAllStringSubmatch(string(testenv.Read(t, target)), -1) {
				words := punctuation.ReplaceAllString(strings.ToLower(title[1]), "")
				anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
			}
			if !slices.Contains(anchors, parts[2]) {
				t.Errorf("%s links to %s#%s, which is no heading", filepath.Base(page), parts[1], parts[2])
			}
		}
	}
}

func TestReadmeNamesEveryCommand(t *testing.T) {
	_, manual, _ := strings.Cut(string(testenv.Read(t, filepath.Join(testenv.Root(t), "README.md"))), "## Manual")
	for _, cmd := range allCommands() {
		if cmd.HasSubCommands() {
			continue
		}
		// A row names a format once, as in `spirv code`, `id`, `dis`.
		inRow := regexp.MustCompile("`" + strings.Join(wordsOf(cmd), " (.*`)?") + "`")
		if !inRow.MatchString(manual) {
			t.Errorf("no page is listed for %s", nameOf(cmd))
		}
	}
}

func TestRulesPageIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(`# Rules

<!-- Made from the rules themselves, by: go test ./cmd/binspect -update -->

What ` + "`binspect check`" + ` looks for. An error makes it exit 1, and so does a warning under
` + "`--strict`. `--ignore RULE` silences a rule, and `--explain RULE`" + ` says why it matters and
what to do.

Where a feature of the device would make a place legal, an error becomes a warning that names the
feature. [Checking a module](validation.md) has those, and what is not checked.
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
