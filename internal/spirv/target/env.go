// Package target describes the environments that a module can be meant for.
package target

import (
	"strings"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Env is an environment that a module is meant for, as spirv-val's
// --target-env has it. The zero Env is its default, universal SPIR-V.
type Env uint8

// Universal is the newest SPIR-V, with the rules of no API.
const Universal Env = 0

type api uint8

const (
	universal api = iota
	vulkan
	openCL
	openGL
)

var envs = [...]struct {
	name    string
	api     api
	release uint8 // of the API, times ten
	minor   uint8 // of the newest SPIR-V 1.x that it takes
}{
	{"spv1.6", universal, 16, 6},
	{"spv1.5", universal, 15, 5},
	{"spv1.4", universal, 14, 4},
	{"spv1.3", universal, 13, 3},
	{"spv1.2", universal, 12, 2},
	{"spv1.1", universal, 11, 1},
	{"spv1.0", universal, 10, 0},
	{"vulkan1.0", vulkan, 10, 0},
	{"vulkan1.1", vulkan, 11, 3},
	{"vulkan1.1spv1.4", vulkan, 11, 4},
	{"vulkan1.2", vulkan, 12, 5},
	{"vulkan1.3", vulkan, 13, 6},
	{"vulkan1.4", vulkan, 14, 6},
	{"opencl1.2", openCL, 12, 0},
	{"opencl1.2embedded", openCL, 12, 0},
	{"opencl2.0", openCL, 20, 0},
	{"opencl2.0embedded", openCL, 20, 0},
	{"opencl2.1", openCL, 21, 0},
	{"opencl2.1embedded", openCL, 21, 0},
	{"opencl2.2", openCL, 22, 2},
	{"opencl2.2embedded", openCL, 22, 2},
	{"opengl4.0", openGL, 40, 0},
	{"opengl4.1", openGL, 41, 0},
	{"opengl4.2", openGL, 42, 0},
	{"opengl4.3", openGL, 43, 0},
	{"opengl4.5", openGL, 45, 0},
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
func (e Env) IsVulkan() bool { return envs[e].api == vulkan }

// IsOpenCL reports whether OpenCL's further rules apply.
func (e Env) IsOpenCL() bool { return envs[e].api == openCL }

// IsOpenGL reports whether OpenGL's further rules apply.
func (e Env) IsOpenGL() bool { return envs[e].api == openGL }

// IsEmbedded reports whether the environment is OpenCL's embedded profile.
func (e Env) IsEmbedded() bool { return strings.HasSuffix(e.String(), "embedded") }

// AtLeast reports whether the version of the environment's own API, such as the
// 1.2 of vulkan1.2, is at least some version.
func (e Env) AtLeast(major, minor uint8) bool { return envs[e].release >= 10*major+minor }

// Version returns the newest version of SPIR-V that the environment takes.
func (e Env) Version() grammar.Version { return grammar.MakeVersion(1, envs[e].minor) }
