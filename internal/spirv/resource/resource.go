// Package resource works out what each entry point needs from the pipeline:
// descriptors, push constants, inputs, outputs, specialization constants,
// workgroup memory and kernel arguments, and what its code does to them.
package resource

import (
	"fmt"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// EntryPoint is all that one entry point needs.
type EntryPoint struct {
	Name     string   `json:"name"`
	Model    string   `json:"model"`
	Function spirv.ID `json:"function"`
	Workgroup
	WorkgroupMemory
	Descriptors   []Descriptor   `json:"descriptors" doc:"Those that it uses, and those that no entry point uses."`
	PushConstants []PushConstant `json:"push_constants" doc:"Chosen as the descriptors are."`
	Pointees      []Block        `json:"pointees" doc:"The structs that pointers in its blocks lead to. Their operations are not followed."`
	Inputs        []Interface    `json:"inputs"`
	Outputs       []Interface    `json:"outputs"`
	SpecConstants []SpecConstant `json:"spec_constants" doc:"All of the module's."`
	Arguments     []Argument     `json:"arguments" doc:"Those of an OpenCL kernel."`

	Declared spirv.EntryPoint      `json:"-"`
	Modes    []spirv.ExecutionMode `json:"-"`
}

// Variable is what all of an entry point's variables have.
type Variable struct {
	ID       spirv.ID  `json:"id"`
	Accessed bool      `json:"accessed" doc:"An instruction in the entry point's call tree refers to it."`
	Pos      spirv.Pos `json:"-"`
}

// Name is the last OpName or OpMemberName, absent if there is none or it is empty.
type Name = doc.Maybe[string]

// A module can name one type, or one variable, many times over. These bound what
// is made of that.
const (
	maxDepth      = 16      // of structures within structures, before their members are left out
	maxNested     = 1 << 12 // members of one variable below its own, likewise
	maxDimensions = 16      // of an array, before the inner ones are left out
	spareRows     = 1 << 17 // how many more rows than words a module may give, before it is refused
	bytesPerRow   = 256     // of a name, that count as one more row
)

// reflector holds what the entry points of a module share.
type reflector struct {
	m         *analysis.Module
	constants *specialize.Constants
	layout    *layout.Types
	effects   *effects

	names      map[nameKey]spirv.Pos
	structures map[spirv.ID]*structure
	specIDs    map[spirv.ID][]uint32 // by type, of all the lengths in it
	kernelInfo map[string]string     // the strings in which a compiler describes kernel arguments
	attributes map[spirv.ID][]grammar.FunctionParameterAttribute
	pointedTo  []spirv.ID // by the members that were written out for the entry point in hand
	rowsLeft   int
}

type nameKey struct {
	id     spirv.ID
	member spirv.Member
}

// Reflect describes some of a module's entry points. If that would be far larger
// than the module, it returns the first of them and an error.
func Reflect(m *analysis.Module, constants *specialize.Constants, entries []spirv.EntryPoint) ([]EntryPoint, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	r := newReflector(m, constants)
	r.readDeclarations()
	var err error
	if r.effects, err = traceEffects(m, r.layout); err != nil {
		return nil, err
	}
	unused, specConstants := r.unusedResources(), r.specConstants()
	var all []EntryPoint
	for _, entry := range entries {
		e := r.entryPoint(entry, unused)
		e.SpecConstants = specConstants
		for _, c := range specConstants {
			r.charge(c.Name)
		}
		if r.rowsLeft < 0 {
			return all, r.errTooManyRows()
		}
		all = append(all, e)
	}
	return all, nil
}

func newReflector(m *analysis.Module, constants *specialize.Constants) *reflector {
	types := layout.New(m.Module, constants.Uint)
	return &reflector{m: m, constants: constants, layout: types, rowsLeft: spareRows + len(m.Words)}
}

func (r *reflector) errTooManyRows() error {
	return fmt.Errorf("the resources of the entry points take over %d rows, the limit for a module "+
		"of this size; pick one entry point", spareRows+len(r.m.Words))
}

func (r *reflector) readDeclarations() {
	const usualNames = 56
	r.names, r.structures = make(map[nameKey]spirv.Pos, usualNames), map[spirv.ID]*structure{}
	r.specIDs, r.kernelInfo = map[spirv.ID][]uint32{}, map[string]string{}
	for in := range r.m.Instructions(r.m.Preamble()) {
		switch in.Op() {
		case grammar.OpName:
			r.names[nameKey{in.Target(), spirv.Whole}] = in.Pos
		case grammar.OpMemberName:
			r.names[nameKey{in.Target(), spirv.Member(in.Member())}] = in.Pos
		case grammar.OpString:
			r.readKernelInfo(in)
		case grammar.OpTypeArray, grammar.OpTypeRuntimeArray:
			own := r.constants.Value(in.Length()).SpecIDs
			if all := specialize.Union(own, r.specIDs[in.ElementType()]); len(all) > 0 {
				r.specIDs[in.Result()] = all
			}
		case grammar.OpTypeStruct:
			if r.m.DefPos(in.Result()) == in.Pos {
				r.readStructure(r.m.Type(in.Result()))
			}
		}
	}
	r.readAttributes()
}

func (r *reflector) name(id spirv.ID) Name { return r.memberName(id, spirv.Whole) }

func (r *reflector) memberName(id spirv.ID, member spirv.Member) Name {
	name := doc.NonZero(r.m.At(r.names[nameKey{id, member}]).Name())
	r.rowsLeft -= len(name.Value) / bytesPerRow
	return name
}

// charge counts a row that repeats a name.
func (r *reflector) charge(name Name) { r.rowsLeft -= 1 + len(name.Value)/bytesPerRow }

func (r *reflector) decoration(id spirv.ID, member spirv.Member, kind grammar.Decoration) doc.Maybe[uint64] {
	d, ok := r.m.MemberDecoration(id, member, kind)
	return doc.Maybe[uint64]{Value: uint64(d.Value()), Present: ok}
}

func (r *reflector) has(id spirv.ID, kind grammar.Decoration) bool {
	return r.decoration(id, spirv.Whole, kind).Present
}
