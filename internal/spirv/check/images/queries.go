package images

import (
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() { queries.Register(&Family) }

var sizes = shape.Is(trait.Int | trait.Scalar | trait.Vector)

var queries = shape.Table{Result: texelType, Operand: rule.OperandType, Rows: []shape.Row{{
	Ops: shape.Ops{grammar.OpImageQuerySizeLod}, Result: sizes, Operands: shape.Needs{image, integer32},
	Then: withImage(checkLevelSize),
}, {
	Ops: shape.Ops{grammar.OpImageQuerySize}, Result: sizes, Operands: shape.Needs{image},
	Then: withImage(checkWholeSize),
}, {
	Ops: shape.Ops{grammar.OpImageQueryLevels}, Result: integer, Operands: shape.Needs{image},
	Then: withImage(checkLevels),
}, {
	Ops: shape.Ops{grammar.OpImageQuerySamples}, Result: integer, Operands: shape.Needs{image},
	Then: withImage(func(u use) {
		if u.dim != dim2D || u.image.MS() == 0 {
			u.refuse("it must be a multisampled 2D image")
		}
	}),
}, {
	Ops: shape.Ops{grammar.OpImageQueryFormat, grammar.OpImageQueryOrder}, Result: integer, Operands: shape.Needs{image},
	Then: withImage(func(u use) { u.needDim(ordinary | subpass) }),
}, {
	Ops: shape.Ops{grammar.OpImageQueryLod}, Result: shape.Is(trait.Float | trait.Vector | trait.Count2),
	Operands: shape.Needs{sampledImage},
	Then: withImage(func(u use) {
		u.needDim(mipmapped)
		u.checkCoordinate(&float32s, u.axes(), false)
	}),
}, {
	Ops: shape.Ops{grammar.OpImageSparseTexelsResident}, Result: shape.Is(trait.Bool | trait.Scalar),
	Operands: shape.Needs{integer},
}, {
	Ops: shape.Ops{grammar.OpColorAttachmentReadEXT}, Result: numbers, Operands: shape.Needs{image, integer32},
	Then: withImage(func(u use) {
		u.needDim(tile)
		u.checkComponents(u.Traits().Type(u.in.Type()))
	}),
}, {
	Ops: shape.Ops{grammar.OpDepthAttachmentReadEXT}, Result: oneFloat, Operands: shape.Needs{integer32},
}, {
	Ops: shape.Ops{grammar.OpStencilAttachmentReadEXT}, Result: integer32, Operands: shape.Needs{integer32},
}}}

func checkLevels(u use) {
	u.needDim(mipmapped)
	if u.Env.IsVulkan() && u.image.Sampled() != forSampling {
		u.refuse("in Vulkan only an image with Sampled 1 has levels").
			VUID("VUID-StandaloneSpirv-OpImageQuerySizeLod-04659")
	}
}

func checkLevelSize(u use) {
	checkLevels(u)
	u.needSingleSample()
	u.checkSize()
}

func checkWholeSize(u use) {
	u.needDim(ordinary)
	if u.dim&mipmapped != 0 && u.image.MS() == 0 && u.image.Sampled() == forSampling {
		u.refuse("its size depends on the level; use OpImageQuerySizeLod")
	}
	u.checkSize()
}

func (u *use) checkSize() {
	want := u.axes() + u.image.Arrayed()
	if u.dim == cube {
		want-- // the size is that of a face
	}
	if result := u.Traits().Type(u.in.Type()); result.Count() != want {
		u.report(texelType, "gives %v, but the size of %v has %s",
			u.TypeName(result.ID()), u.TypeName(u.image.ID), prose.Count(want, "component"))
	}
}
