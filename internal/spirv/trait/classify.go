package trait

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func formOf(op grammar.Op) Set {
	switch op {
	case grammar.OpTypeBool, grammar.OpTypeInt, grammar.OpTypeFloat:
		return Scalar
	case grammar.OpTypeVector:
		return FixedVector
	case grammar.OpTypeVectorIdEXT:
		return LongVector
	case grammar.OpTypeMatrix:
		return Matrix
	case grammar.OpTypeCooperativeMatrixKHR, grammar.OpTypeCooperativeMatrixNV:
		return CooperativeMatrix
	case grammar.OpTypeArray:
		return Array
	case grammar.OpTypeRuntimeArray:
		return RuntimeArray
	case grammar.OpTypeStruct:
		return Struct
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		return Pointer
	case grammar.OpTypeImage:
		return Image
	case grammar.OpTypeSampler:
		return Sampler
	case grammar.OpTypeSampledImage:
		return SampledImage
	case grammar.OpTypeAccelerationStructureKHR:
		return AccelerationStructure
	case grammar.OpTypeRayQueryKHR:
		return RayQuery
	case grammar.OpTypeHitObjectEXT, grammar.OpTypeHitObjectNV:
		return HitObject
	case grammar.OpTypeEvent:
		return Event
	case grammar.OpTypePipe:
		return Pipe
	case grammar.OpTypeReserveId:
		return ReserveID
	case grammar.OpTypeVoid:
		return Void
	}
	return otherForm
}

func componentOf(scalar spirv.Type) Set {
	const plainWords = 3 // of an OpTypeFloat that names no encoding
	switch {
	case scalar.IsBool():
		return Bool
	case scalar.IsSigned():
		return Signed
	case scalar.IsInt():
		return Unsigned
	case len(scalar.Words) <= plainWords:
		return IEEEFloat
	case scalar.FloatingPointEncoding() == grammar.FPEncodingBFloat16KHR:
		return BFloat
	case scalar.Width() == 8:
		return Float8
	}
	return IEEEFloat // an encoding that the grammar lacks is given the benefit of the doubt
}

func widthTrait(width uint32) Set {
	switch width {
	case 8:
		return Bits8
	case 16:
		return Bits16
	case 32:
		return Bits32
	case 64:
		return Bits64
	}
	return otherWidth
}

func countTrait(count uint32) Set {
	switch count {
	case 1, 2, 3, 4:
		return Count1 << (count - 1)
	case 8:
		return Count8
	case 16:
		return Count16
	}
	return otherCount
}
