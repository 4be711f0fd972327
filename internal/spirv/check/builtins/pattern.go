package builtins

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// pattern describes the type of a built-in. Integers may have either sign.
type pattern struct {
	name    string
	op      grammar.Op
	count   uint32 // the width, or the number of parts; 0 for any
	element *pattern
}

var (
	boolean    = pattern{"bool", grammar.OpTypeBool, 0, nil}
	anyInteger = pattern{"an integer", grammar.OpTypeInt, 0, nil}
	integer    = pattern{"int or uint", grammar.OpTypeInt, 32, nil}
	ivec2      = pattern{"ivec2 or uvec2", grammar.OpTypeVector, 2, &integer}
	ivec3      = pattern{"ivec3 or uvec3", grammar.OpTypeVector, 3, &integer}
	ivec4      = pattern{"ivec4 or uvec4", grammar.OpTypeVector, 4, &integer}
	integers   = pattern{"an array of int or uint", grammar.OpTypeArray, 0, &integer}
	ivec2s     = pattern{"an array of ivec2 or uvec2", grammar.OpTypeArray, 0, &ivec2}
	ivec3s     = pattern{"an array of ivec3 or uvec3", grammar.OpTypeArray, 0, &ivec3}
	float      = pattern{"float", grammar.OpTypeFloat, 32, nil}
	vec2       = pattern{"vec2", grammar.OpTypeVector, 2, &float}
	vec3       = pattern{"vec3", grammar.OpTypeVector, 3, &float}
	vec4       = pattern{"vec4", grammar.OpTypeVector, 4, &float}
	mat4x3     = pattern{"mat4x3", grammar.OpTypeMatrix, 4, &vec3}
	floats     = pattern{"an array of float", grammar.OpTypeArray, 0, &float}
	twoFloats  = pattern{"float[2]", grammar.OpTypeArray, 2, &float}
	fourFloats = pattern{"float[4]", grammar.OpTypeArray, 4, &float}
	threeVec3s = pattern{"vec3[3]", grammar.OpTypeArray, 3, &vec3}
)

// matches gives an undefined type the benefit of the doubt.
func (p *pattern) matches(c *rule.Context, t spirv.Type) bool {
	if !t.Defined() {
		return true
	}
	op, count := t.Op(), uint64(max(t.Width(), t.ComponentCount(), t.ColumnCount())) // an opcode has at most one
	switch op {
	case grammar.OpTypeArray:
		count, _ = c.IntConstant(t.Length())
	case grammar.OpTypeVectorIdEXT:
		op = grammar.OpTypeVector
		count, _ = c.IntConstant(t.ComponentCountID())
	}
	return op == p.op && (p.count == 0 || count == uint64(p.count)) &&
		(p.element == nil || p.element.matches(c, t.Element()))
}

// matchesEach reports whether a type is an array of the pattern.
func (p *pattern) matchesEach(c *rule.Context, t spirv.Type) bool {
	return t.Op() == grammar.OpTypeArray && p.matches(c, t.Element())
}
