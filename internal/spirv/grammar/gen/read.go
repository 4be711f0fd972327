package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// headers is all that is read from the Khronos package.
type headers struct {
	core       grammarFile
	sets       []extSet
	generators []generator
}

type grammarFile struct {
	Copyright    []string
	Major        int `json:"major_version"`
	Minor        int `json:"minor_version"`
	Revision     int
	Classes      []struct{ Tag string } `json:"instruction_printing_class"`
	Instructions []instruction
	Kinds        []kind `json:"operand_kinds"`
}

type instruction struct {
	Name     string `json:"opname"`
	Aliases  []string
	Opcode   int
	Class    string
	Operands []operand
	requirements
}

type requirements struct {
	Capabilities, Extensions []string
	Version, LastVersion     string
}

type operand struct{ Kind, Name, Quantifier string }

type kind struct {
	Name       string `json:"kind"`
	Category   string
	Enumerants []enumerant
}

type enumerant struct {
	Name       string `json:"enumerant"`
	Aliases    []string
	Value      number
	Parameters []operand
	requirements
}

// number is written either as a JSON number or as a string such as "0x10".
type number uint32

func (n *number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseUint(strings.Trim(string(text), `"`), 0, 32)
	*n = number(value)
	return err
}

type generator struct {
	ID     int    `xml:"value,attr"`
	Vendor string `xml:"vendor,attr"`
	Tool   string `xml:"tool,attr"`
}

// extSet ties a grammar file to its import name, which the file does not hold.
type extSet struct {
	file, goName, importName string
	grammar                  grammarFile
}

func knownSets() []extSet {
	return []extSet{
		{file: "glsl.std.450", goName: "GLSL", importName: "GLSL.std.450"},
		{file: "opencl.std.100", goName: "OpenCL", importName: "OpenCL.std"},
		{file: "debuginfo", goName: "DebugInfo", importName: "DebugInfo"},
		{file: "opencl.debuginfo.100", goName: "OpenCLDebugInfo", importName: "OpenCL.DebugInfo.100"},
		{file: "nonsemantic.shader.debuginfo", goName: "ShaderDebugInfo", importName: "NonSemantic.Shader.DebugInfo."},
		{file: "nonsemantic.clspvreflection", goName: "ClspvReflection", importName: "NonSemantic.ClspvReflection."},
		{file: "nonsemantic.vkspreflection", goName: "VkspReflection", importName: "NonSemantic.VkspReflection."},
		{file: "nonsemantic.debugprintf", goName: "DebugPrintf", importName: "NonSemantic.DebugPrintf"},
		{file: "nonsemantic.debugbreak", goName: "DebugBreak", importName: "NonSemantic.DebugBreak"},
		{file: "spv-amd-gcn-shader", goName: "AMDGCNShader", importName: "SPV_AMD_gcn_shader"},
		{file: "spv-amd-shader-ballot", goName: "AMDShaderBallot", importName: "SPV_AMD_shader_ballot"},
		{
			file: "spv-amd-shader-explicit-vertex-parameter", goName: "AMDExplicitVertexParameter",
			importName: "SPV_AMD_shader_explicit_vertex_parameter",
		},
		{
			file: "spv-amd-shader-trinary-minmax", goName: "AMDTrinaryMinMax",
			importName: "SPV_AMD_shader_trinary_minmax",
		},
		{file: "tosa.001000.1", goName: "TOSA", importName: "TOSA.001000.1"},
		{file: "arm.motion-engine.100", goName: "ArmMotionEngine", importName: "Arm.MotionEngine.100"},
	}
}

// supersededSet is an older version of a set whose newest grammar covers it.
const supersededSet = "nonsemantic.shader.debuginfo.100"

func readHeaders(dir string) (*headers, error) {
	h := &headers{sets: knownSets()}
	if err := read(filepath.Join(dir, "spirv.core.grammar.json"), json.Unmarshal, &h.core); err != nil {
		return nil, err
	}
	for i := range h.sets {
		if err := read(setPath(dir, h.sets[i].file), json.Unmarshal, &h.sets[i].grammar); err != nil {
			return nil, err
		}
	}
	var registry struct {
		Generators []generator `xml:"ids>id"`
	}
	if err := read(filepath.Join(dir, "..", "spir-v.xml"), xml.Unmarshal, &registry); err != nil {
		return nil, err
	}
	h.generators = registry.Generators
	return h, noSetMissed(dir, h.sets)
}

// noSetMissed keeps a set that is new in the package from being left out unnoticed.
func noSetMissed(dir string, sets []extSet) error {
	paths, err := filepath.Glob(setPath(dir, "*"))
	for _, path := range paths {
		known := slices.ContainsFunc(sets, func(s extSet) bool { return path == setPath(dir, s.file) })
		if !known && path != setPath(dir, supersededSet) {
			return fmt.Errorf("%s: add this set and its import name to knownSets", path)
		}
	}
	return err
}

func setPath(dir, file string) string { return filepath.Join(dir, "extinst."+file+".grammar.json") }

func read(path string, unmarshal func([]byte, any) error, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
