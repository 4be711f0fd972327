package images_test

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

type shader = checktest.Shader

func text(s shader) string {
	s.Globals = shared + s.Globals
	return s.String()
}

const shared = `
%int = OpTypeInt 32 1
%ivec2 = OpTypeVector %int 2
%uv = OpConstantNull %vec2
%xy = OpConstantNull %ivec2
%texture2D = OpTypeImage %float 2D 0 0 0 1 Unknown
%image2D = OpTypeImage %float 2D 0 0 0 2 Rgba8
%samplerType = OpTypeSampler
%sampler2D = OpTypeSampledImage %texture2D
%texture = OpUndef %texture2D
%storage = OpUndef %image2D
%sampler = OpUndef %samplerType
%both = OpUndef %sampler2D
`

func TestRules(t *testing.T) {
	checktest.Run(t, []checktest.Case{{
		Name: "sound", Env: "vulkan1.1",
		Text: text(shader{
			Body: `
				%x = OpImageSampleExplicitLod %vec4 %both %uv Lod|ConstOffset %half %xy
				%y = OpImageFetch %vec4 %texture %xy Lod %zero
				OpImageWrite %storage %xy %y`,
		}),
	}, {
		Name: "depth out of range", Env: "spv1.3", Rules: "type-invalid", Says: "Depth",
		Text: text(shader{Globals: "%t = OpTypeImage %float 2D 3 0 0 1 Unknown"}),
	}, {
		Name: "integer format for floats", Env: "vulkan1.1", Rules: "image-format", Says: "04965",
		Text: text(shader{Globals: "%t = OpTypeImage %float 2D 0 0 0 2 R32ui"}),
	}, {
		Name: "sampling without a sampler", Env: "spv1.3", Rules: "image-expected", Says: "sampled image",
		Text: text(shader{Body: "%x = OpImageSampleExplicitLod %vec4 %texture %uv Lod %half"}),
	}, {
		Name: "fetch from a storage image", Env: "spv1.3", Rules: "image-kind", Says: "OpImageRead",
		Text: text(shader{Body: "%x = OpImageFetch %vec4 %storage %xy"}),
	}, {
		Name: "short texel", Env: "spv1.3", Rules: "texel-type", Says: "4 components",
		Text: text(shader{Body: "%x = OpImageFetch %vec2 %texture %xy"}),
	}, {
		Name: "short coordinate", Env: "spv1.3", Rules: "image-coordinate", Says: "needs 2 components",
		Text: text(shader{Body: "%x = OpImageFetch %vec4 %texture %zero"}),
	}, {
		Name: "integer level", Env: "spv1.3", Rules: "operand-type", Says: "float",
		Text: text(shader{Body: "%x = OpImageSampleExplicitLod %vec4 %both %uv Lod %zero"}),
	}, {
		Name: "scalar gradient", Env: "spv1.3", Rules: "operand-type", Says: "needs 2 components",
		Text: text(shader{Body: "%x = OpImageSampleExplicitLod %vec4 %both %uv Grad %uv %half"}),
	}, {
		Name: "sample of a plain image", Env: "spv1.3", Rules: "image-operand-misuse", Says: "not multisampled",
		Text: text(shader{Body: "%x = OpImageFetch %vec4 %texture %xy Sample %zero"}),
	}, {
		Name: "offset in Vulkan", Env: "vulkan1.1", Rules: "image-operand-misuse", Says: "maintenance8",
		Text: text(shader{
			Head: "OpCapability ImageGatherExtended",
			Body: "%x = OpImageSampleExplicitLod %vec4 %both %uv Lod|Offset %half %xy",
		}),
	}, {
		Name: "offset with the feature", Env: "vulkan1.1", Flags: "--allow-offset-texture-operand",
		Text: text(shader{
			Head: "OpCapability ImageGatherExtended",
			Body: "%x = OpImageSampleExplicitLod %vec4 %both %uv Lod|Offset %half %xy",
		}),
	}, {
		Name: "size with a missing component", Env: "spv1.3", Rules: "texel-type", Says: "has 2 components",
		Text: text(shader{
			Head: "OpCapability ImageQuery",
			Body: "%n = OpImageQuerySize %int %storage",
		}),
	}, {
		Name: "sampled image from another block", Env: "spv1.3", Rules: "sampled-image-use", Says: "repeat",
		Text: text(shader{
			Body: `
				%s = OpSampledImage %sampler2D %texture %sampler
				OpBranch %next
				%next = OpLabel
				%x = OpImageSampleExplicitLod %vec4 %s %uv Lod %half`,
		}),
	}})
}
