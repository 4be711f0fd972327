package stage

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Models is a set of execution models.
type Models uint32

// The sets of one model, and some of several.
const (
	Vertex Models = 1 << iota
	TessellationControl
	TessellationEvaluation
	Geometry
	Fragment
	GLCompute
	Kernel
	TaskNV
	MeshNV
	RayGeneration
	Intersection
	AnyHit
	ClosestHit
	Miss
	Callable
	TaskEXT
	MeshEXT

	// AnyModel is what is allowed when nothing restricts a function.
	AnyModel = MeshEXT<<1 - 1

	rayTracing = RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable
	workgroups = GLCompute | TaskNV | MeshNV | TaskEXT | MeshEXT
)

// executionModels names the bits of Models, in order.
var executionModels = [...]grammar.ExecutionModel{
	grammar.ExecutionModelVertex, grammar.ExecutionModelTessellationControl,
	grammar.ExecutionModelTessellationEvaluation, grammar.ExecutionModelGeometry,
	grammar.ExecutionModelFragment, grammar.ExecutionModelGLCompute,
	grammar.ExecutionModelKernel, grammar.ExecutionModelTaskNV, grammar.ExecutionModelMeshNV,
	grammar.ExecutionModelRayGenerationKHR, grammar.ExecutionModelIntersectionKHR, grammar.ExecutionModelAnyHitKHR,
	grammar.ExecutionModelClosestHitKHR, grammar.ExecutionModelMissKHR, grammar.ExecutionModelCallableKHR,
	grammar.ExecutionModelTaskEXT, grammar.ExecutionModelMeshEXT,
}

// ModelsOf returns the set of one model. It is empty if the model is unknown.
func ModelsOf(model grammar.ExecutionModel) Models {
	if i := slices.Index(executionModels[:], model); i >= 0 {
		return 1 << i
	}
	return 0
}

// Allows reports whether a model is in the set. An unknown one is not judged.
func (s Models) Allows(model grammar.ExecutionModel) bool { return ModelsOf(model)&^s == 0 }

// Names returns the models' names, in the order of their values.
func (s Models) Names() []string {
	var names []string
	for i, model := range executionModels {
		if s>>i&1 != 0 {
			names = append(names, model.String())
		}
	}
	return names
}
