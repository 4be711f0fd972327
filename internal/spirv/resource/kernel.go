package resource

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Argument is an argument of an OpenCL kernel.
type Argument struct {
	ID           spirv.ID          `json:"id"`
	Name         Name              `json:"name"`
	Type         string            `json:"type" doc:"As OpenCL C spells it. Integers are unsigned unless the module records the source's type."`
	AddressSpace doc.Maybe[string] `json:"address_space" doc:"Of a pointer: global, constant, local, generic or private."`
	Qualifiers   []string          `json:"qualifiers" doc:"const, restrict, volatile, read_only, write_only or read_write."`
	Traced       bool              `json:"traced" doc:"It is a pointer, an image or a sampler, and so has operations."`
	Operations   []Operation       `json:"operations" doc:"What the code does through it."`
}

// The LLVM translator keeps the source's types in strings such as
// "kernel_arg_type.add.int*,float,".
const (
	typesPrefix      = "kernel_arg_type."
	qualifiersPrefix = "kernel_arg_type_qual."
)

func (r *reflector) readKernelInfo(in spirv.Instruction) {
	if r.m.IsShader() {
		return
	}
	text := in.Contents()
	if dot := strings.LastIndexByte(text, '.'); dot > 0 && strings.HasPrefix(text, "kernel_arg_type") {
		r.kernelInfo[text[:dot]] = text[dot+1:]
	}
}

// readAttributes is needed because a parameter may have several.
func (r *reflector) readAttributes() {
	r.attributes = map[spirv.ID][]grammar.FunctionParameterAttribute{}
	for id, d := range r.m.Decorated(grammar.DecorationFuncParamAttr) {
		attribute := grammar.FunctionParameterAttribute(d.Value())
		if attribute <= grammar.FunctionParameterAttributeNoWrite && !slices.Contains(r.attributes[id], attribute) {
			r.attributes[id] = append(r.attributes[id], attribute)
		}
	}
}

// sourceFacts returns one string for each argument, empty where there is none.
func (r *reflector) sourceFacts(key string, count int) []string {
	r.rowsLeft -= len(r.kernelInfo[key]) / bytesPerRow
	if facts := strings.Split(r.kernelInfo[key], ","); len(facts) == count+1 {
		return facts
	}
	return make([]string, count)
}

func (r *reflector) arguments(entry spirv.EntryPoint, done footprint) []Argument {
	f := r.m.Function(entry.Function)
	if f == nil || entry.Model != grammar.ExecutionModelKernel {
		return nil
	}
	types := r.sourceFacts(typesPrefix+entry.Name, len(f.Parameters))
	qualifiers := r.sourceFacts(qualifiersPrefix+entry.Name, len(f.Parameters))
	all := make([]Argument, len(f.Parameters))
	for i, id := range f.Parameters {
		root, traced := r.effects.roots[id]
		a := Argument{ID: id, Name: r.name(id), Traced: traced, Operations: done[root].anywhere.list()}
		r.rowsLeft--
		t, attributes := r.m.TypeOf(id), r.attributes[id]
		switch {
		case t.IsPointer() && slices.Contains(attributes, grammar.FunctionParameterAttributeByVal):
			t = r.m.Type(t.Pointee())
		case t.IsPointer():
			a.AddressSpace = doc.Some(cmp.Or(addressSpaces[t.StorageClass()], t.StorageClass().String()))
		}
		a.Type = cmp.Or(types[i], r.spellOpenCL(t, maxDepth))
		a.Qualifiers = r.qualifiers(id, t, strings.Fields(qualifiers[i]))
		all[i] = a
	}
	return all
}

var addressSpaces = map[grammar.StorageClass]string{
	grammar.StorageClassCrossWorkgroup: "global", grammar.StorageClassUniformConstant: "constant",
	grammar.StorageClassWorkgroup: "local", grammar.StorageClassGeneric: "generic", grammar.StorageClassFunction: "private",
}

func (r *reflector) qualifiers(id spirv.ID, t spirv.Type, inSource []string) []string {
	var found []string
	add := func(word string, declared bool) {
		if declared || slices.Contains(inSource, word) {
			found = append(found, word)
		}
	}
	attributes := r.attributes[id]
	add("const", slices.Contains(attributes, grammar.FunctionParameterAttributeNoWrite))
	add("restrict", slices.Contains(attributes, grammar.FunctionParameterAttributeNoAlias) ||
		r.has(id, grammar.DecorationRestrict))
	add("volatile", r.has(id, grammar.DecorationVolatile))
	if t.Op() == grammar.OpTypeImage || t.Op() == grammar.OpTypePipe {
		access := max(t.AccessQualifier(), t.Qualifier()) // an opcode has only one of these
		add("read_only", access == grammar.AccessQualifierReadOnly)
		add("write_only", access == grammar.AccessQualifierWriteOnly)
		add("read_write", access == grammar.AccessQualifierReadWrite)
	}
	return found
}

var openCLNames = map[string]string{
	"uint8_t": "uchar", "uint16_t": "ushort", "uint64_t": "ulong", "int8_t": "char", "int16_t": "short",
	"int64_t": "long", "float16_t": "half", "sampler": "sampler_t", "queue": "queue_t", "deviceEvent": "clk_event_t",
}

func (r *reflector) spellOpenCL(t spirv.Type, depth int) string {
	switch op := t.Op(); {
	case depth == 0 || !t.Defined():
		return TypeUnknown
	case op == grammar.OpTypeUntypedPointerKHR:
		return "void*"
	case op == grammar.OpTypePointer:
		return r.spellOpenCL(r.m.Type(t.Pointee()), depth-1) + "*"
	case op == grammar.OpTypeVector:
		return r.spellOpenCL(t.Element(), depth-1) + strconv.FormatUint(uint64(t.ComponentCount()), 10)
	case isArray(t):
		return r.spellOpenCL(r.innermost(t), depth-1) + r.lengths(t).Brackets()
	case op == grammar.OpTypeStruct:
		return "struct " + strings.TrimPrefix(cmp.Or(r.name(t.ID).Value, t.ID.String()), "struct.")
	case op == grammar.OpTypeImage:
		return spellOpenCLImage(t)
	}
	return cmp.Or(openCLNames[t.String()], t.String())
}

func spellOpenCLImage(t spirv.Type) string {
	name := "image" + strings.ToLower(t.Dim().String())
	if t.Dim() == grammar.DimBuffer {
		name = "image1d_buffer"
	}
	if t.Arrayed() != 0 {
		name += "_array"
	}
	if t.MS() != 0 {
		name += "_msaa"
	}
	if t.Depth() == 1 {
		name += "_depth"
	}
	return name + "_t"
}
