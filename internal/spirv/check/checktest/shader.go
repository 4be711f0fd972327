package checktest

import (
	"cmp"
	"fmt"
)

// Shader is the parts of a module with one entry point, %main. Instructions may
// stand on one line. The types %bool, %uint, %float, %vec2, %vec3 and %vec4, the
// constants %zero to %four and the float %half are declared already.
type Shader struct {
	Model       string // GLCompute if empty
	Head        string // capabilities and extensions besides Shader
	Memory      string // the operands of OpMemoryModel; Logical GLSL450 if empty
	Interface   string
	Annotations string // and, before them, further execution modes and names
	Globals     string
	Body        string
}

func (s Shader) String() string {
	model, mode := s.Model, ""
	switch model {
	case "", "GLCompute":
		model, mode = "GLCompute", "OpExecutionMode %main LocalSize 1 1 1"
	case "Fragment":
		mode = "OpExecutionMode %main OriginUpperLeft"
	}
	return fmt.Sprintln("OpCapability Shader", s.Head, "OpMemoryModel", cmp.Or(s.Memory, "Logical GLSL450"),
		"OpEntryPoint", model, `%main "main"`, s.Interface, mode, s.Annotations, commonGlobals, s.Globals,
		"%main = OpFunction %void None %signature %start = OpLabel", s.Body, "OpReturn OpFunctionEnd")
}

const commonGlobals = `
%void = OpTypeVoid %signature = OpTypeFunction %void
%bool = OpTypeBool %uint = OpTypeInt 32 0 %float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2 %vec3 = OpTypeVector %float 3 %vec4 = OpTypeVector %float 4
%zero = OpConstant %uint 0 %one = OpConstant %uint 1 %two = OpConstant %uint 2
%three = OpConstant %uint 3 %four = OpConstant %uint 4 %half = OpConstant %float 0.5`
