package specialize

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// WorkgroupSize returns the size of an entry point's workgroups along x, y and z,
// if the module states one. A constant that is decorated WorkgroupSize prevails
// over LocalSizeId, and that over LocalSize.
func (c *Constants) WorkgroupSize(entry spirv.EntryPoint) (size [3]Axis, ok bool) {
	if !HasWorkgroups(entry.Model) {
		return size, false
	}
	if c.sizeBuiltIn != 0 {
		for i := range size {
			size[i] = axisOf(c.Part(c.Value(c.sizeBuiltIn), uint32(i)))
		}
		return size, true
	}
	mode := c.sizeModes[entry.Function]
	if len(mode.Operands) < len(size) {
		return size, false
	}
	for i := range size {
		size[i] = Axis{Size: uint64(mode.Operands[i]), Known: true}
		if mode.Mode == grammar.ExecutionModeLocalSizeId {
			size[i] = axisOf(c.Value(spirv.ID(mode.Operands[i])))
		}
	}
	return size, true
}

func (c *Constants) findWorkgroupSizes() {
	for id, d := range c.m.Decorated(grammar.DecorationBuiltIn) {
		isConstant := c.m.Def(id).Op().Class() == grammar.ClassConstantCreation
		if isConstant && grammar.BuiltIn(d.Value()) == grammar.BuiltInWorkgroupSize {
			c.sizeBuiltIn = id
		}
	}
	c.sizeModes = map[spirv.ID]spirv.ExecutionMode{}
	for _, entry := range c.m.EntryPoints {
		if _, seen := c.sizeModes[entry.Function]; seen {
			continue
		}
		var found spirv.ExecutionMode
		for _, mode := range c.m.Modes(entry.Function) {
			isFirstLiteral := mode.Mode == grammar.ExecutionModeLocalSize && found.Pos == 0
			if isFirstLiteral || mode.Mode == grammar.ExecutionModeLocalSizeId {
				found = mode
			}
		}
		c.sizeModes[entry.Function] = found
	}
}

// Axis is the size of a workgroup in one direction.
type Axis struct {
	Size        uint64
	Known       bool
	SpecIDs     []uint32 // as in Value
	IsParameter bool
}

func axisOf(v Value) Axis {
	size, known := v.Uint()
	return Axis{size, known, v.SpecIDs, v.IsParameter}
}

// HasWorkgroups reports whether the invocations of a model run in workgroups.
func HasWorkgroups(model grammar.ExecutionModel) bool {
	switch model {
	case grammar.ExecutionModelGLCompute, grammar.ExecutionModelKernel, grammar.ExecutionModelTaskNV,
		grammar.ExecutionModelMeshNV, grammar.ExecutionModelTaskEXT, grammar.ExecutionModelMeshEXT:
		return true
	}
	return false
}
