package rule

import "github.com/binspect/binspect/internal/finding"

// The rules for mistakes that several families come upon.
var (
	OperandType = Declare(Operands, finding.Rule{
		Name: "operand-type", Severity: finding.Error,
		Summary: "An operand has the wrong type for its instruction.",
		Explanation: `Nothing is converted implicitly: a scalar is not spread over a vector, and no number is
widened. Insert a conversion, an OpBitcast or an OpCompositeConstruct. A few operands must also be
constants or variables.`,
	})
	ResultType = Declare(Operands, finding.Rule{
		Name: "result-type", Severity: finding.Error,
		Summary: "An instruction cannot give a result of the type that it names.",
		Explanation: `The opcode decides what kind of type the result has: OpFAdd gives floats, OpIAdd integers
and a comparison bools. Choose the opcode for the type, or convert the result afterwards.`,
	})
	WorkgroupSize = Declare(EntryPoints, finding.Rule{
		Name: "workgroup-size", Severity: finding.Error,
		Summary: "A workgroup is empty, or cannot be divided into its derivative groups.",
		Explanation: `No dimension of LocalSize, LocalSizeId or the WorkgroupSize built-in is 0.
DerivativeGroupQuadsKHR needs an even width and height, and DerivativeGroupLinearKHR a multiple of four
invocations.`,
	})
	TypeInvalid = Declare(Declarations, finding.Rule{
		Name: "type-invalid", Severity: finding.Error,
		Summary: "A type has a width, a count, a part or another parameter that it cannot have.",
		Explanation: `Integers have 8, 16, 32 or 64 bits and floats 16, 32 or 64. Vectors hold 2 to 4 scalars,
matrices 2 to 4 vectors of floats, and arrays at least one element; some capabilities allow more. Nothing
holds void or a function type. OpTypeForwardPointer names a pointer to a struct, and repeats its storage
class. Vulkan's images hold 32-bit floats or 32- or 64-bit integers, and are sampled (1) or storage (2).
OpenCL's hold void, leave that open (0), and have an access qualifier.`,
	})
	DecorationMisplaced = Declare(Decorations, finding.Rule{
		Name: "decoration-misplaced", Severity: finding.Error,
		Summary: "A decoration is on an id, a member, a storage class or a stage that cannot have it.",
		Explanation: `Most decorations suit one kind of id: Block a structure, ArrayStride an array or a pointer
type, MatrixStride a member. Descriptor sets and bindings are for resources, and locations and interpolation
for what passes between stages, though nothing is interpolated into a vertex shader or out of a fragment
shader. A pass that renumbers or replaces ids often leaves a decoration on the wrong one.`,
	})
	NarrowType = Declare(Operands, finding.Rule{
		Name: "narrow-type-not-enabled", Severity: finding.Error,
		Summary: "A shader stores or computes with 8- or 16-bit data without the capability for that.",
		Explanation: `Int8, Int16 and Float16 allow such data anywhere. Without them a shader needs a storage
capability for each class that holds it, such as StorageBuffer16BitAccess, and may only load, store, copy and
convert it. Only the first use is reported.`,
	})
	ExecutionMode = Declare(EntryPoints, finding.Rule{
		Name: "execution-mode", Severity: finding.Error,
		Summary: "An entry point lacks an execution mode that its stage or its code needs.",
		Explanation: `A fragment shader states its origin, a geometry shader its primitives, and a mesh shader its
primitive and the counts that OpSetMeshOutputsEXT cannot exceed. Under Vulkan, compute, task and mesh shaders
state the size of their workgroup. Derivatives and implicit-LOD sampling in those stages need a derivative
group, and interlocks an interlock mode. Every function that the entry point calls counts.`,
	})
)
