package pseudo

import (
	"strings"
	"sync"
	"unicode"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// identifier keeps a name from reading as an operator or a number.
func identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, prose.Prefix(name, maxName))
	if name != "" && name[0] <= '9' {
		return "_" + name
	}
	return name
}

// isReserved reports whether a name would read as a keyword or as another id.
func isReserved(name string) bool {
	switch name {
	case "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "continuing", "goto",
		"return", "discard", "true", "false", "null", "undef", "with", "void", "bool", "int", "uint", "float", "double":
		return true
	}
	return strings.TrimRight(name, "0123456789") == "_"
}

func lowerFirst(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToLower(name[:1]) + name[1:]
}

var glslBuiltIns = map[string]string{
	"NumWorkgroups": "NumWorkGroups", "WorkgroupSize": "WorkGroupSize", "WorkgroupId": "WorkGroupID",
	"SubgroupLocalInvocationId": "SubgroupInvocationID", "PatchVertices": "PatchVerticesIn", "DrawIndex": "DrawID",
	"LaunchIdKHR": "LaunchIDEXT", "RayGeometryIndexKHR": "GeometryIndexEXT",
}

var openCLBuiltIns = map[string]string{
	"GlobalInvocationId": "global_id", "LocalInvocationId": "local_id", "WorkgroupId": "group_id",
	"NumWorkgroups": "num_groups", "WorkgroupSize": "local_size", "GlobalSize": "global_size",
	"GlobalOffset": "global_offset", "EnqueuedWorkgroupSize": "enqueued_local_size", "WorkDim": "work_dim",
	"GlobalLinearId": "global_linear_id", "LocalInvocationIndex": "local_linear_id",
	"SubgroupSize": "sub_group_size", "SubgroupMaxSize": "max_sub_group_size", "SubgroupId": "sub_group_id",
	"NumSubgroups": "num_sub_groups", "NumEnqueuedSubgroups": "enqueued_num_sub_groups",
	"SubgroupLocalInvocationId": "sub_group_local_id",
}

func (s *Speller) builtInName(d spirv.Decoration) string {
	name := grammar.KindBuiltIn.Format(d.Value())
	if own := openCLBuiltIns[name]; own != "" && !s.m.IsShader() {
		return "get_" + own
	}
	if own := glslBuiltIns[name]; own != "" {
		return "gl_" + own
	}
	if stem, ok := strings.CutSuffix(name, "Id"); ok {
		name = stem + "ID"
	} else if stem, ok := strings.CutSuffix(name, "KHR"); ok {
		name = stem + "EXT"
	}
	return "gl_" + name
}

// operationNames holds all that an instruction may read as a call of.
var operationNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{"barrier": true, "bitcast": true, "nonuniformEXT": true}
	for op := range grammar.Ops() {
		names[callName(op)] = true
	}
	for set, known := range grammar.ExtInstructions() {
		if set == grammar.ExtGLSL || set == grammar.ExtOpenCL {
			name, _ := extendedName(set, known.Name)
			names[name] = true
		}
	}
	for _, o := range operators {
		names[o.text] = true
	}
	return names
})
