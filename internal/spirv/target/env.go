// Package target describes the environments that a module can be meant for.
package target

import (
	"strings"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Env is an environment that a module is meant for, as spirv-val's
// --target-env has it. The zero Env is its default, universal SPIR-V.
type Env uint8

// envs gives the newest SPIR-V 1.x that each environment takes.
var envs = [...]struct {
	name  string
	minor uint8
}{
	{"spv1.6", 6}, {"spv1.5", 5}, {"spv1.4", 4}, {"spv1.3", 3}, {"spv1.2", 2}, {"spv1.1", 1}, {"spv1.0", 0},
	{"vulkan1.0", 0}, {"vulkan1.1", 3}, {"vulkan1.1spv1.4", 4}, {"vulkan1.2", 5}, {"vulkan1.3", 6}, {"vulkan1.4", 6},
	{"opencl1.2", 0}, {"opencl1.2embedded", 0}, {"opencl2.0", 0}, {"opencl2.0embedded", 0},
	{"opencl2.1", 0}, {"opencl2.1embedded", 0}, {"opencl2.2", 2}, {"opencl2.2embedded", 2},
	{"opengl4.0", 0}, {"opengl4.1", 0}, {"opengl4.2", 0}, {"opengl4.3", 0}, {"opengl4.5", 0},
}

// ParseEnv finds an environment by its name.
func ParseEnv(name string) (env Env, ok bool) {
	for i, known := range envs {
		if known.name == name {
			return Env(i), true
		}
	}
	return 0, false
}

// EnvNames returns the names of all environments.
func EnvNames() []string {
	names := make([]string, len(envs))
	for i, known := range envs {
		names[i] = known.name
	}
	return names
}

func (e Env) String() string { return envs[e].name }

// IsVulkan reports whether Vulkan's further rules apply.
func (e Env) IsVulkan() bool { return strings.HasPrefix(e.String(), "vulkan") }

// Version returns the newest version of SPIR-V that the environment takes.
func (e Env) Version() grammar.Version { return grammar.MakeVersion(1, envs[e].minor) }
