package resource

import (
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Operation is something that code does to a resource.
type Operation string

// Operations lists them all. A query asks only for a size or a format. Unknown
// says that a pointer goes where it cannot be followed, so anything may happen.
var Operations = [...]Operation{"read", "write", "atomic", "query", "unknown"}

// operations is a set, with its bits in the order of Operations.
type operations uint8

const (
	reads operations = 1 << iota
	writes
	atomics
	queries
	escapes
)

func (set operations) list() []Operation {
	var list []Operation
	for bit, operation := range Operations {
		if set>>bit&1 != 0 {
			list = append(list, operation)
		}
	}
	return list
}

// operationOn returns what an instruction does to a pointer or a handle that it
// does not pass on.
func operationOn(m *spirv.Module, in spirv.Instruction, id spirv.ID) operations {
	switch in.Op() {
	case grammar.OpLoad, grammar.OpCooperativeMatrixLoadKHR, grammar.OpCooperativeMatrixLoadNV,
		grammar.OpCooperativeMatrixLoadTensorNV, grammar.OpCooperativeVectorLoadNV, grammar.OpTensorReadARM,
		grammar.OpCooperativeVectorMatrixMulNV, grammar.OpCooperativeVectorMatrixMulAddNV,
		grammar.OpSubgroupBlockReadINTEL, grammar.OpSubgroupImageBlockReadINTEL:
		return reads
	case grammar.OpStore, grammar.OpCooperativeMatrixStoreKHR, grammar.OpCooperativeMatrixStoreNV,
		grammar.OpCooperativeMatrixStoreTensorNV, grammar.OpCooperativeVectorStoreNV, grammar.OpTensorWriteARM,
		grammar.OpImageWrite, grammar.OpSubgroupBlockWriteINTEL, grammar.OpSubgroupImageBlockWriteINTEL:
		return writes
	case grammar.OpCopyMemory, grammar.OpCopyMemorySized, grammar.OpGroupAsyncCopy, grammar.OpUntypedGroupAsyncCopyKHR:
		var both operations // one pointer may be copied to itself
		if id == in.Source() {
			both |= reads
		}
		if id == in.Target() || id == in.Destination() {
			both |= writes
		}
		return both
	case grammar.OpCooperativeVectorOuterProductAccumulateNV, grammar.OpCooperativeVectorReduceSumAccumulateNV:
		return atomics
	case grammar.OpArrayLength, grammar.OpUntypedArrayLengthKHR, grammar.OpTensorQuerySizeARM,
		grammar.OpImageQueryFormat, grammar.OpImageQueryOrder, grammar.OpImageQuerySizeLod, grammar.OpImageQuerySize,
		grammar.OpImageQueryLod, grammar.OpImageQueryLevels, grammar.OpImageQuerySamples:
		return queries
	case grammar.OpPtrEqual, grammar.OpPtrNotEqual, grammar.OpPtrDiff, grammar.OpSizeOf, grammar.OpUntypedPrefetchKHR,
		grammar.OpLifetimeStart, grammar.OpLifetimeStop, grammar.OpGenericPtrMemSemantics:
		return 0
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		return extendedOperation(m, in)
	}
	switch class := in.Op().Class(); {
	case class == grammar.ClassAtomic:
		return atomics
	case class == grammar.ClassImage, m.TypeOf(id).Op() == grammar.OpTypeAccelerationStructureKHR:
		return reads
	}
	return escapes
}

func extendedOperation(m *spirv.Module, in spirv.Instruction) operations {
	set, number, _ := m.ExtInst(in)
	known := set.Instruction(number)
	switch {
	case set.IsNonSemantic() || set.IsDebugInfo():
		return 0
	case known == nil:
		return escapes
	case known.Name == "prefetch":
		return 0
	case strings.HasPrefix(known.Name, "vload") || known.Name == "printf":
		return reads
	}
	return writes // vstore, and those that give a second result through a pointer, such as modf
}
