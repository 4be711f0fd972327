package checktest

import "strings"

// Compute is a compute shader with room for more at each of its sections. It has
// the types %void, %bool, %uint, %float and %vec2, and the constants %0, %1 and %half.
type Compute struct {
	Head  string // capabilities, extensions and imports
	Modes string // after its LocalSize
	Debug string // strings, names and decorations
	Types string
	Code  string // in the only block of %main
	Tail  string // after %main
}

// Text returns the shader's assembly.
func (c Compute) Text() string {
	return strings.Join([]string{
		"OpCapability Shader", c.Head, `OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main"
		OpExecutionMode %main LocalSize 1 1 1`, c.Modes, c.Debug, `%void = OpTypeVoid
		%bool = OpTypeBool
		%uint = OpTypeInt 32 0
		%float = OpTypeFloat 32
		%vec2 = OpTypeVector %float 2
		%signature = OpTypeFunction %void
		%0 = OpConstant %uint 0
		%1 = OpConstant %uint 1
		%half = OpConstant %float 0.5`, c.Types, `%main = OpFunction %void None %signature
		%entry = OpLabel`, c.Code, "OpReturn OpFunctionEnd", c.Tail,
	}, "\n")
}
