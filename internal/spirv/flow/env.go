package flow

import (
	"strings"

	"github.com/binspect/binspect/internal/spirv"
)

// TargetEnv is an environment that a module is meant for, as spirv-val's
// --target-env has it. The zero TargetEnv is its default, universal SPIR-V.
type TargetEnv uint8

// targetEnvs gives the newest SPIR-V 1.x that each environment takes.
var targetEnvs = [...]struct {
	name  string
	minor uint8
}{
	{"spv1.6", 6}, {"spv1.5", 5}, {"spv1.4", 4}, {"spv1.3", 3}, {"spv1.2", 2}, {"spv1.1", 1}, {"spv1.0", 0},
	{"vulkan1.0", 0}, {"vulkan1.1", 3}, {"vulkan1.1spv1.4", 4}, {"vulkan1.2", 5}, {"vulkan1.3", 6}, {"vulkan1.4", 6},
	{"opencl1.2", 0}, {"opencl1.2embedded", 0}, {"opencl2.0", 0}, {"opencl2.0embedded", 0},
	{"opencl2.1", 0}, {"opencl2.1embedded", 0}, {"opencl2.2", 2}, {"opencl2.2embedded", 2},
	{"opengl4.0", 0}, {"opengl4.1", 0}, {"opengl4.2", 0}, {"opengl4.3", 0}, {"opengl4.5", 0},
}

// ParseTargetEnv finds an environment by its name.
func ParseTargetEnv(name string) (env TargetEnv, ok bool) {
	for i, known := range targetEnvs {
		if known.name == name {
			return TargetEnv(i), true
		}
	}
	return 0, false
}

// TargetEnvNames returns the names of all environments.
func TargetEnvNames() []string {
	names := make([]string, len(targetEnvs))
	for i, known := range targetEnvs {
		names[i] = known.name
	}
	return names
}

func (e TargetEnv) String() string { return targetEnvs[e].name }

// IsVulkan reports whether Vulkan's further rules apply.
func (e TargetEnv) IsVulkan() bool { return strings.HasPrefix(e.String(), "vulkan") }

// Version returns the newest version of SPIR-V that the environment takes.
func (e TargetEnv) Version() spirv.Version { return spirv.MakeVersion(1, targetEnvs[e].minor) }
