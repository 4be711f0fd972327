package stage

// The sets of one model, for tables in other packages.
const (
	Vertex                 = vertex
	TessellationControl    = tessellationControl
	TessellationEvaluation = tessellationEvaluation
	Geometry               = geometry
	Fragment               = fragment
	GLCompute              = glCompute
	TaskNV                 = taskNV
	MeshNV                 = meshNV
	TaskEXT                = taskEXT
	MeshEXT                = meshEXT
	RayGeneration          = rayGeneration
	Intersection           = intersection
	AnyHit                 = anyHit
	ClosestHit             = closestHit
	Miss                   = miss
	Callable               = callable
)
