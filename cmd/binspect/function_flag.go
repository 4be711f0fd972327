package main

import (
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv"
)

// functionFlag is a command's --function.
type functionFlag struct {
	patterns []string

	// In a directory, a pattern has to match in one file only.
	mu      sync.Mutex
	matched map[string]bool
}

func (f *functionFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.patterns, "function", "f", nil, "show only the function `F`: a name, a glob, or a number (repeatable)")
	completeFunctions(cmd, "function")
}

// pick returns nil if the flag is not in use. For a file that a directory
// search found, no match is not yet an error.
func (f *functionFlag) pick(s *subject, found bool) ([]int, error) {
	if f == nil || len(f.patterns) == 0 {
		return nil, nil
	}
	functions := s.candidates()
	picked := []int{}
	for _, pattern := range f.patterns {
		matches, err := pick.Functions(functions, pattern)
		if err != nil && !found {
			return nil, err
		}
		f.note(pattern, err)
		picked = append(picked, matches...)
	}
	slices.Sort(picked)
	return slices.Compact(picked), nil
}

func (f *functionFlag) note(pattern string, miss error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.matched == nil {
		f.matched = map[string]bool{}
	}
	f.matched[pattern] = f.matched[pattern] || miss == nil
}

// unmatched returns an error if some pattern was tried, and matched in no file.
func (f *functionFlag) unmatched() error {
	if f == nil {
		return nil
	}
	for _, pattern := range f.patterns {
		if matched, tried := f.matched[pattern]; tried && !matched {
			return errors.New("no function in any of the files matches " + strconv.Quote(pattern))
		}
	}
	return nil
}

// candidates returns what each function of the subject can be called by.
func (s *subject) candidates() []pick.Function {
	if s.bef != nil {
		functions := make([]pick.Function, len(s.bef.Functions))
		for i := range functions {
			functions[i] = pick.Function{Sigil: sigilOf(s.format), Number: uint32(i), Names: []string{s.bef.Functions[i].Name.Text}}
		}
		return functions
	}
	functions := make([]pick.Function, len(s.spirv.Functions))
	for i := range functions {
		f := &s.spirv.Functions[i]
		functions[i] = pick.Function{Sigil: sigilOf(s.format), Number: uint32(f.ID), Names: []string{f.Name}}
	}
	for _, entry := range s.spirv.EntryPoints {
		if f := s.spirv.Function(entry.Function); f != nil {
			functions[f.Index].Names = append(functions[f.Index].Names, entry.Name)
		}
	}
	return functions
}

// spirvFunctions returns the functions that --function picked, or all.
func (s *subject) spirvFunctions() []*spirv.Function { return chosen(s.spirv.Functions, s.picked) }

// befFunctions returns the functions that --function picked, or all.
func (s *subject) befFunctions() []*bef.Function { return chosen(s.bef.Functions, s.picked) }

func chosen[F any](all []F, picked []int) []*F {
	functions := make([]*F, 0, len(all))
	for i := range all {
		if _, found := slices.BinarySearch(picked, i); found || picked == nil {
			functions = append(functions, &all[i])
		}
	}
	return functions
}

// completeFunctions offers for a flag the functions of the file named so far.
func completeFunctions(cmd *cobra.Command, flag string) {
	complete(cmd, flag, func(args []string, typed string) []string {
		if len(args) == 0 || args[0] == input.Stdin {
			return nil
		}
		path := input.Path{Name: args[0]}
		modules, err := input.Load(path, nil)
		if err != nil {
			return nil
		}
		return pick.Completions(decode(path, modules[0]).candidates(), typed)
	})
}

// sigilOf returns what stands before the number of a function.
func sigilOf(format input.Format) string {
	if format == input.BEF {
		return "#"
	}
	return "%"
}
