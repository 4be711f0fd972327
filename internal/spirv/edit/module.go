// Package edit changes SPIR-V modules: a decoded module goes in, and new bytes
// come out.
//
// It has two levels. The methods of Function and the fields of Module and Block
// rearrange code, and leave validity to their caller. The edits, which are the
// methods of Module that return a Change, also look after all that refers to
// the code: phis, names, decorations, execution modes and debug information.
// Only the rules of control flow are left for the caller to check in the result.
//
// A Patch is for modules that may be too broken to have functions and blocks. It
// takes instructions out, and mends what referred to them.
//
// An id never changes its meaning, so that a result can be read beside its input.
package edit

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Module is a module that can be changed. It shares the words of its input,
// and never writes to them.
type Module struct {
	Globals   Code // all that precedes the first function
	Functions []*Function

	// decoded answers questions about ids. It lags behind until Commit.
	decoded *spirv.Module
	encoded []byte
	bound   spirv.ID
	gap     spirv.ID // how far the search for unused ids has come
	scratch []spirv.Use
}

// Change is what an edit did. The ids are those of functions and blocks; the
// blocks of a function that came or went as a whole are not listed.
type Change struct {
	Summary               string
	Added, Removed, Moved []spirv.ID
}

// Open makes an editable copy of a module that decoded without error. If its
// ids cannot all be traced, the error is an *Untraceable.
func Open(decoded *spirv.Module) (*Module, error) {
	if err := traceable(decoded); err != nil {
		return nil, err
	}
	m := new(Module)
	m.load(decoded)
	return m, nil
}

// Decoded returns the module as it was at the last Commit.
func (m *Module) Decoded() *spirv.Module { return m.decoded }

// Commit encodes the module and reads it back, after which its earlier
// Functions and Blocks are no longer part of it. An edit expects a committed
// module and leaves one, or else an error and the module as it was.
func (m *Module) Commit() error { return m.become(m.encode()) }

func (m *Module) become(data []byte) error {
	decoded, err := spirv.Decode(data)
	if err != nil {
		m.load(m.decoded)
		return fmt.Errorf("the result cannot be read back: %w", err)
	}
	m.load(decoded)
	m.encoded = data
	return nil
}

// Bytes returns the module as it was at the last Commit, in its input's byte order.
func (m *Module) Bytes() []byte {
	if m.encoded == nil {
		unchanged := new(Module)
		unchanged.load(m.decoded)
		m.encoded = unchanged.encode()
	}
	return m.encoded
}

func (m *Module) load(decoded *spirv.Module) {
	m.decoded, m.bound, m.gap = decoded, spirv.ID(decoded.Bound), 0
	m.Functions = make([]*Function, len(decoded.Functions))
	between, start := &m.Globals, decoded.All().Start
	for i := range decoded.Functions {
		source := &decoded.Functions[i]
		f := m.loadFunction(source)
		*between, f.Lines = m.code(start, source.Start).cutLines()
		m.Functions[i], between, start = f, &f.following, source.End
	}
	*between = m.code(start, decoded.All().End)
}

// code has no spare capacity, so that appending to it leaves the input alone.
func (m *Module) code(start, end spirv.Pos) Code { return m.decoded.Words[start:end:end] }

// NewID returns an id that is not in use. Once the bound has reached the limit
// that validators enforce, ids are taken from the gaps below it.
func (m *Module) NewID() spirv.ID {
	for m.bound < maxBound {
		id := m.bound
		m.bound++
		if id != 0 && m.decoded.DefPos(id) == 0 {
			return id
		}
	}
	for {
		m.gap++
		issued := m.gap >= spirv.ID(m.decoded.Bound) && m.gap < m.bound
		if !issued && m.decoded.DefPos(m.gap) == 0 {
			m.bound = max(m.bound, m.gap+1)
			return m.gap
		}
	}
}

// RemoveFunctions removes the functions for which remove is true, but not what
// stands between them.
func (m *Module) RemoveFunctions(remove func(*Function) bool) {
	between := &m.Globals
	m.Functions = slices.DeleteFunc(m.Functions, func(f *Function) bool {
		if !remove(f) {
			between = &f.following
			return false
		}
		*between = append(*between, f.following...)
		return true
	})
}

// outside returns the stretches of code that are in no function, in order.
func (m *Module) outside() []*Code {
	stretches := []*Code{&m.Globals}
	for _, f := range m.Functions {
		for _, c := range []*Code{&f.Lines, &f.following} {
			if len(*c) > 0 {
				stretches = append(stretches, c)
			}
		}
	}
	return stretches
}

// declare adds an instruction at the end of its section.
func (m *Module) declare(in Code) {
	at, section := spirv.Pos(0), spirv.SectionOf(grammar.Op(in[0]))
	for other := range m.Globals.All() {
		if spirv.SectionOf(other.Op()) <= section {
			at = other.End()
		}
	}
	m.Globals = slices.Concat(m.Globals[:at], in, m.Globals[at:])
}

// intern returns the id of a type or constant, which it declares unless the
// module has it. The instruction comes with 0 as its result.
func (m *Module) intern(want Code) spirv.ID {
	for in := range m.Globals.All() {
		if want.declaresSame(in) {
			return in.Result()
		}
	}
	id := m.NewID()
	want[grammar.Op(want[0]).ResultWord()] = uint32(id)
	m.declare(want)
	return id
}

// function returns the function with this id, in both models.
func (m *Module) function(id spirv.ID) (*Function, *spirv.Function, error) {
	source := m.decoded.Function(id)
	if source == nil {
		return nil, nil, fmt.Errorf("%v is not a function", id)
	}
	return m.Functions[source.Index], source, nil
}
