package resource

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// Counts are how many resources a module declares, whichever entry point uses them.
type Counts struct {
	Descriptors   int `json:"descriptor_count" doc:"Variables, of which several may share a binding."`
	PushConstants int `json:"push_constant_count" doc:"Blocks."`
	Inputs        int `json:"input_count" doc:"With the built-ins."`
	Outputs       int `json:"output_count" doc:"With the built-ins."`
	SpecConstants int `json:"spec_constant_count"`
}

// Count reads only a module's declarations.
func Count(m *spirv.Module, constants *specialize.Constants) Counts {
	c := Counts{SpecConstants: len(constants.Parameters)}
	innermost := map[spirv.ID]spirv.ID{} // of arrays
	withoutArrays := func(id spirv.ID) spirv.ID {
		if inner, ok := innermost[id]; ok {
			return inner
		}
		return id
	}
	for in := range m.Instructions(m.Preamble()) {
		switch op := in.Op(); {
		case op == grammar.OpTypeArray || op == grammar.OpTypeRuntimeArray:
			innermost[in.Result()] = withoutArrays(in.ElementType())
		case !op.IsVariable():
		case in.StorageClass() == grammar.StorageClassInput:
			c.Inputs++
		case in.StorageClass() == grammar.StorageClassOutput:
			c.Outputs++
		case in.StorageClass() == grammar.StorageClassPushConstant:
			c.PushConstants++
		case isResource(in.StorageClass()) && descriptorType(m, in, m.Type(withoutArrays(m.HeldType(in).ID))) != "":
			c.Descriptors++
		}
	}
	return c
}
