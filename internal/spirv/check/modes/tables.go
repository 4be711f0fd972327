package modes

import "github.com/binspect/binspect/internal/spirv/grammar"

type (
	modes  = []grammar.ExecutionMode
	models = []grammar.ExecutionModel
)

var (
	fragment     = models{grammar.ExecutionModelFragment}
	geometry     = models{grammar.ExecutionModelGeometry}
	tessellation = models{grammar.ExecutionModelTessellationControl, grammar.ExecutionModelTessellationEvaluation}
	meshEXT      = models{grammar.ExecutionModelMeshEXT}

	interlocks = modes{
		grammar.ExecutionModePixelInterlockOrderedEXT, grammar.ExecutionModePixelInterlockUnorderedEXT,
		grammar.ExecutionModeSampleInterlockOrderedEXT, grammar.ExecutionModeSampleInterlockUnorderedEXT,
		grammar.ExecutionModeShadingRateInterlockOrderedEXT, grammar.ExecutionModeShadingRateInterlockUnorderedEXT,
	}
	depthBounds = modes{
		grammar.ExecutionModeDepthGreater, grammar.ExecutionModeDepthLess, grammar.ExecutionModeDepthUnchanged,
	}
	frontStencilBounds = modes{
		grammar.ExecutionModeStencilRefGreaterFrontAMD, grammar.ExecutionModeStencilRefLessFrontAMD,
		grammar.ExecutionModeStencilRefUnchangedFrontAMD,
	}
	backStencilBounds = modes{
		grammar.ExecutionModeStencilRefGreaterBackAMD, grammar.ExecutionModeStencilRefLessBackAMD,
		grammar.ExecutionModeStencilRefUnchangedBackAMD,
	}
	origins  = modes{grammar.ExecutionModeOriginUpperLeft, grammar.ExecutionModeOriginLowerLeft}
	windings = modes{grammar.ExecutionModeVertexOrderCw, grammar.ExecutionModeVertexOrderCcw}
	spacings = modes{
		grammar.ExecutionModeSpacingEqual, grammar.ExecutionModeSpacingFractionalEven,
		grammar.ExecutionModeSpacingFractionalOdd,
	}
)

// homes lists the modes that only some stages can have.
var homes = []struct {
	models models
	modes  modes
}{
	{fragment, origins}, {fragment, depthBounds}, {fragment, interlocks},
	{fragment, frontStencilBounds}, {fragment, backStencilBounds},
	{fragment, modes{
		grammar.ExecutionModePixelCenterInteger, grammar.ExecutionModeEarlyFragmentTests,
		grammar.ExecutionModeEarlyAndLateFragmentTestsAMD, grammar.ExecutionModePostDepthCoverage,
		grammar.ExecutionModeDepthReplacing, grammar.ExecutionModeStencilRefReplacingEXT,
		grammar.ExecutionModeRequireFullQuadsKHR, grammar.ExecutionModeNonCoherentColorAttachmentReadEXT,
		grammar.ExecutionModeNonCoherentDepthAttachmentReadEXT,
		grammar.ExecutionModeNonCoherentStencilAttachmentReadEXT,
	}},
	{geometry, modes{
		grammar.ExecutionModeInvocations, grammar.ExecutionModeInputPoints, grammar.ExecutionModeInputLines,
		grammar.ExecutionModeInputLinesAdjacency, grammar.ExecutionModeInputTrianglesAdjacency,
		grammar.ExecutionModeOutputLineStrip, grammar.ExecutionModeOutputTriangleStrip,
	}},
	{tessellation, spacings}, {tessellation, windings},
	{tessellation, modes{grammar.ExecutionModePointMode, grammar.ExecutionModeQuads, grammar.ExecutionModeIsolines}},
	{models{
		grammar.ExecutionModelGeometry, grammar.ExecutionModelTessellationControl,
		grammar.ExecutionModelTessellationEvaluation,
	}, modes{grammar.ExecutionModeTriangles}},
	{models{
		grammar.ExecutionModelGeometry, grammar.ExecutionModelTessellationControl,
		grammar.ExecutionModelTessellationEvaluation, grammar.ExecutionModelMeshEXT, grammar.ExecutionModelMeshNV,
	}, modes{grammar.ExecutionModeOutputVertices}},
	{models{
		grammar.ExecutionModelGeometry, grammar.ExecutionModelMeshEXT, grammar.ExecutionModelMeshNV,
	}, modes{grammar.ExecutionModeOutputPoints}},
	{models{grammar.ExecutionModelMeshEXT, grammar.ExecutionModelMeshNV}, modes{
		grammar.ExecutionModeOutputLinesEXT, grammar.ExecutionModeOutputTrianglesEXT,
		grammar.ExecutionModeOutputPrimitivesEXT,
	}},
	{models{grammar.ExecutionModelFragment, grammar.ExecutionModelGLCompute}, modes{
		grammar.ExecutionModeQuadDerivativesKHR,
	}},
	{models{grammar.ExecutionModelKernel}, modes{
		grammar.ExecutionModeLocalSizeHint, grammar.ExecutionModeLocalSizeHintId, grammar.ExecutionModeVecTypeHint,
		grammar.ExecutionModeContractionOff,
	}},
	{models{
		grammar.ExecutionModelGLCompute, grammar.ExecutionModelKernel, grammar.ExecutionModelTaskEXT,
		grammar.ExecutionModelMeshEXT, grammar.ExecutionModelTaskNV, grammar.ExecutionModelMeshNV,
	}, modes{grammar.ExecutionModeLocalSize, grammar.ExecutionModeLocalSizeId}},
}

// choice is some modes of which an entry point has at most one or, if it is
// required, exactly one.
type choice struct {
	models   models // nil for all
	subject  string
	required bool
	modes    modes
}

var choices = []choice{
	{fragment, "origin", true, origins},
	{fragment, "bound on depth", false, depthBounds},
	{fragment, "interlock", false, interlocks},
	{fragment, "bound on the front stencil value", false, frontStencilBounds},
	{fragment, "bound on the back stencil value", false, backStencilBounds},
	{tessellation, "spacing", false, spacings},
	{tessellation, "vertex order", false, windings},
	{tessellation, "primitive", false, modes{
		grammar.ExecutionModeTriangles, grammar.ExecutionModeQuads, grammar.ExecutionModeIsolines,
	}},
	{geometry, "input primitive", true, modes{
		grammar.ExecutionModeInputPoints, grammar.ExecutionModeInputLines, grammar.ExecutionModeInputLinesAdjacency,
		grammar.ExecutionModeTriangles, grammar.ExecutionModeInputTrianglesAdjacency,
	}},
	{geometry, "output primitive", true, modes{
		grammar.ExecutionModeOutputPoints, grammar.ExecutionModeOutputLineStrip,
		grammar.ExecutionModeOutputTriangleStrip,
	}},
	{meshEXT, "output primitive", true, modes{
		grammar.ExecutionModeOutputPoints, grammar.ExecutionModeOutputLinesEXT,
		grammar.ExecutionModeOutputTrianglesEXT,
	}},
	{meshEXT, "vertex count", true, modes{grammar.ExecutionModeOutputVertices}},
	{meshEXT, "primitive count", true, modes{grammar.ExecutionModeOutputPrimitivesEXT}},
	{nil, "way to control contraction", false, modes{
		grammar.ExecutionModeFPFastMathDefault, grammar.ExecutionModeContractionOff,
	}},
	{nil, "way to preserve special floats", false, modes{
		grammar.ExecutionModeFPFastMathDefault, grammar.ExecutionModeSignedZeroInfNanPreserve,
	}},
}

// perFloatType are the modes that may come once for each width or type of float.
var perFloatType = modes{
	grammar.ExecutionModeDenormPreserve, grammar.ExecutionModeDenormFlushToZero,
	grammar.ExecutionModeSignedZeroInfNanPreserve, grammar.ExecutionModeRoundingModeRTE,
	grammar.ExecutionModeRoundingModeRTZ, grammar.ExecutionModeFPFastMathDefault,
	grammar.ExecutionModeRoundingModeRTPINTEL, grammar.ExecutionModeRoundingModeRTNINTEL,
	grammar.ExecutionModeFloatingPointModeALTINTEL, grammar.ExecutionModeFloatingPointModeIEEEINTEL,
}
