package stage

// The sets of one model, for tables in other packages.
const (
	Vertex                 = vertex
	TessellationControl    = tessellationControl
	TessellationEvaluation = tessellationEvaluation
	Geometry               = geometry
	Fragment               = fragment
	GLCompute              = glCompute
	TaskNV, MeshNV         = taskNV, meshNV
	TaskEXT, MeshEXT       = taskEXT, meshEXT
	RayGeneration          = rayGeneration
	Intersection           = intersection
	AnyHit, ClosestHit     = anyHit, closestHit
	Miss, Callable         = miss, callable
)
