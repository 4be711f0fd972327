// Package images judges image types, and the instructions that sample, read,
// write and query images.
package images

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

// Family is the checks of this package.
var Family rule.Family

var (
	imageExpected = rule.Declare(rule.Images, finding.Rule{
		Name: "image-expected", Severity: finding.Error,
		Summary: "An image, a sampler or a sampled image stands where another belongs.",
		Explanation: `Sampling and gathering take a sampled image, which OpSampledImage makes from an image and a
sampler. Fetches, reads, writes and most queries take the image alone, which OpImage gives back.`,
	})
	imageKind = rule.Declare(rule.Images, finding.Rule{
		Name: "image-kind", Severity: finding.Error,
		Summary: "An instruction cannot work on this kind of image.",
		Explanation: `Each instruction allows certain values of an image type's Dim, Arrayed, MS and Sampled. For
example, a multisampled image cannot be sampled, a cube cannot be fetched from, and only a storage image
can be written.`,
	})
	texelType = rule.Declare(rule.Images, finding.Rule{
		Name: "texel-type", Severity: finding.Error,
		Summary: "A texel, or the result of a query, has the wrong type for its image.",
		Explanation: `A texel's components have the image's sampled type. There are four, but for the one result of
a depth comparison. A sparse instruction wraps them in a structure, after an integer residency code. A
size has a component for each dimension, and one for the layers.`,
	})
	imageCoordinate = rule.Declare(rule.Images, finding.Rule{
		Name: "image-coordinate", Severity: finding.Error,
		Summary: "A coordinate does not fit its image.",
		Explanation: `It has a 32-bit component for each dimension, then one for the layer of an array, then one for
the divisor of a projection. Sampling takes floats, and fetching integers.`,
	})
)

const numeric = trait.Int | trait.Float

var (
	integer   = shape.Is(trait.Int | trait.Scalar)
	integer32 = shape.Is(trait.Int | trait.Scalar | trait.Bits32)
	float32s  = shape.Is(trait.Float | trait.Scalar | trait.Vector | trait.Bits32)
	int32s    = shape.Is(trait.Int | trait.Scalar | trait.Vector | trait.Bits32)
	oneFloat  = shape.Is(trait.Float | trait.Scalar | trait.Bits32)
	numbers32 = shape.Is(numeric | trait.Scalar | trait.Vector | trait.Bits32)
	numbers   = shape.Is(numeric | trait.Scalar | trait.Vector)

	image        = shape.Is(trait.Image).Under(imageExpected)
	sampledImage = shape.Is(trait.SampledImage).Under(imageExpected)
)

// dims is a set of dimensionalities.
type dims uint8

const (
	dim1D dims = 1 << iota
	dim2D
	dim3D
	cube
	rect
	buffer
	subpass
	tile

	mipmapped = dim1D | dim2D | dim3D | cube
	ordinary  = mipmapped | rect | buffer
)

var dimOrder = [...]grammar.Dim{
	grammar.Dim1D, grammar.Dim2D, grammar.Dim3D, grammar.DimCube, grammar.DimRect, grammar.DimBuffer,
	grammar.DimSubpassData, grammar.DimTileImageDataEXT,
}

func (d dims) String() string {
	var names []string
	for i, dim := range dimOrder {
		if d>>i&1 != 0 {
			names = append(names, dim.String())
		}
	}
	return prose.Series(names, "or")
}

// use is an instruction, and the image type that it works on.
type use struct {
	*rule.Context
	in    spirv.Instruction
	id    spirv.ID   // of the image, the sampled image or the pointer
	image spirv.Type // an OpTypeImage
	dim   dims
}

// useOf returns false if the type is not a sound image type or sampled image
// type. That is then the fault of its declaration.
func useOf(c *rule.Context, in spirv.Instruction, id spirv.ID, typ spirv.Type) (use, bool) {
	if typ.Op() == grammar.OpTypeSampledImage {
		typ = c.Type(typ.ImageType())
	}
	i := slices.Index(dimOrder[:], typ.Dim())
	if i < 0 || typ.Op() != grammar.OpTypeImage {
		return use{}, false
	}
	return use{c, in, id, typ, 1 << i}, true
}

// withImage makes a row's Then from a check of the instruction's image.
func withImage(check func(use)) func(*rule.Context, spirv.Instruction) {
	return func(c *rule.Context, in spirv.Instruction) {
		id := cmp.Or(in.SampledImage(), in.Image(), in.Attachment())
		if u, ok := useOf(c, in, id, c.TypeOf(id)); ok {
			check(u)
		}
	}
}

func (u *use) report(r *finding.Rule, format string, args ...any) *rule.Fault {
	return u.Report(r, u.in.Pos, u.in.Result(), u.id).Say("%v %v", rule.Mention(u.in), rule.Phrase(format, args...))
}

// refuse reports that the instruction cannot take its kind of image.
func (u *use) refuse(format string, args ...any) *rule.Fault {
	return u.report(imageKind, "cannot work on %v of type %v", u.ValueName(u.id), u.TypeName(u.Def(u.id).Type())).
		Note(format, args...)
}

func (u *use) needDim(allowed dims) {
	if u.dim&allowed == 0 {
		u.refuse("its Dim must be %v", allowed)
	}
}

func (u *use) needSingleSample() {
	if u.image.MS() != 0 {
		u.refuse("it must not be multisampled")
	}
}

// axes returns the number of coordinates within one layer. A cube takes a direction.
func (u *use) axes() uint32 {
	switch u.dim {
	case dim1D, buffer:
		return 1
	case dim3D, cube:
		return 3
	}
	return 2
}

// checkCoordinate needs a number of components, or more unless it is exact.
func (u *use) checkCoordinate(need *shape.Need, components uint32, exact bool) {
	id := u.in.Coordinate()
	if !shape.Operand(u.Context, u.in, imageCoordinate, "the coordinate", id, need) {
		return
	}
	if given := u.Traits().Of(id); given.Count() < components || exact && given.Count() != components {
		u.report(imageCoordinate, "has the coordinate %v of type %v, but needs %s for %v", u.ValueName(id),
			u.TypeName(given.ID()), prose.Count(components, "component"), u.TypeName(u.image.ID)).About(id)
	}
	if u.dim == subpass && !u.isZero(id) {
		u.report(imageCoordinate, "reads a subpass input at %v", u.ValueName(id)).About(id).
			Note("the coordinate must be the constant (0, 0)").VUID("VUID-StandaloneSpirv-SubpassData-04660")
	}
}

func (u *use) isZero(id spirv.ID) bool {
	def := u.Def(id)
	if def.Op() != grammar.OpConstantComposite || len(def.Constituents()) != 2 {
		return def.Op() == grammar.OpConstantNull
	}
	x, xFixed := u.IntConstant(def.Constituents()[0])
	y, yFixed := u.IntConstant(def.Constituents()[1])
	return xFixed && yFixed && x == 0 && y == 0
}

// checkComponents holds a texel to the image's sampled type, unless that is void.
func (u *use) checkComponents(texel *trait.Type) {
	if sampled := u.image.SampledType(); texel.Component() != sampled && !u.Type(sampled).IsVoid() {
		u.wrongComponents(texel)
	}
}

func (u *use) wrongComponents(texel *trait.Type) {
	u.report(texelType, "has a texel of type %v, but %v holds %v",
		u.TypeName(texel.ID()), u.ValueName(u.id), u.TypeName(u.image.SampledType()))
}
