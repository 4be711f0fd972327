package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/spf13/pflag"

	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/jsonl"
	"github.com/binspect/binspect/internal/testenv"
)

// reportingCommands returns the names of the commands that must have a schema.
func reportingCommands() []string {
	var names []string
	for _, cmd := range allCommands() {
		if readsModules(cmd) {
			names = append(names, nameOf(cmd))
		}
	}
	return names
}

func compileSchema(t *testing.T, args ...string) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", parseJSON[any](t, mustRun(t, append([]string{"schema"}, args...)...))); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("schema.json")
}

func TestOutputFitsItsSchema(t *testing.T) {
	compileSchema(t)
	inputs := slices.Concat(testenv.Samples(t, "spirv/*.spv"), testenv.Samples(t, "bef/*.bef"))
	lines := slices.Concat(spirvCommandLines(t), befCommandLines(t), [][]string{{"check", "--rules", "--format", "json"}})
	for _, name := range reportingCommands() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			schema, finished := compileSchema(t, strings.Fields(name)...), 0
			for _, args := range lines {
				if !slices.Contains(args, "json") || !strings.HasPrefix(strings.Join(args, " "), name+" ") {
					continue
				}
				for _, path := range inputs {
					o := runLine(t, testenv.Read(t, path), args)
					if err := schema.Validate(parseJSON[any](t, o.stdout)); err != nil {
						t.Fatalf("%v on %s: %v", args, path, err)
					}
					if o.code != exitFailed {
						finished++
					}
				}
			}
			if finished == 0 {
				t.Error("no command line gave a whole report: add one to the views")
			}
		})
	}
}

// keyLines describes each key below a schema, as in ".functions[].id integer".
// A key that may be absent ends in "?".
func keyLines(path string, s *jsonl.Schema) []string {
	var lines []string
	for key, value := range s.Properties {
		required := slices.Contains(s.Required, key) || len(s.AnyOf) > 0 && slices.Contains(s.AnyOf[0].Required, key)
		own, types := path+"."+key, value.Type
		for value.Items != nil {
			value, types = value.Items, slices.Concat(types, []string{"of"}, value.Items.Type)
		}
		line := own + map[bool]string{false: "?"}[required] + " " + strings.Join(types, " ")
		lines = append(append(lines, strings.TrimSpace(line)), keyLines(own, value)...)
	}
	for _, alternative := range s.AnyOf {
		lines = append(lines, keyLines(path, alternative)...)
	}
	return lines
}

// TestInterfaceOnlyGrows holds the program to testdata/interface.txt, which
// lists all that scripts may rely on: commands, flags, rules and JSON keys with
// their types. -update adds to that file, and never takes anything out of it.
func TestInterfaceOnlyGrows(t *testing.T) {
	var current []string
	for _, name := range reportingCommands() {
		schema := parseJSON[jsonl.Schema](t, mustRun(t, append([]string{"schema"}, strings.Fields(name)...)...))
		current = append(current, keyLines("key "+name+" ", &schema)...)
	}
	for _, cmd := range allCommands() {
		current = append(current, "command "+cmd.CommandPath())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			current = append(current, fmt.Sprintf("flag %s --%s %s", cmd.CommandPath(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				current = append(current, fmt.Sprintf("flag %s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name))
			}
		})
	}
	for _, rule := range slices.Concat(job.Rules(), job.PipelineRules()) {
		current = append(current, fmt.Sprintf("rule %s %s %s", rule.AppliesTo, rule.Name, rule.Severity))
	}
	slices.Sort(current)
	current = slices.Compact(current)

	path := testenv.Sample(t, "interface.txt")
	for line := range bytes.Lines(testenv.Read(t, path)) {
		if _, found := slices.BinarySearch(current, string(bytes.TrimSpace(line))); !found {
			t.Errorf("removed or retyped: %s", line)
		}
	}
	if !t.Failed() {
		isCurrent(t, path, []byte(strings.Join(current, "\n")+"\n"))
	}
}

// isCurrent checks a generated file, or with -update writes it.
func isCurrent(t *testing.T, path string, want []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(testenv.Read(t, path), want) {
		t.Errorf("%s is out of date: run go test ./cmd/binspect -update", filepath.Base(path))
	}
}
