package pseudo

import (
	"math/bits"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// memory is a set of regions, of which no two overlap.
type memory uint64

const (
	deviceMemory memory = 1 << iota // buffers and images, any two of which may be the same
	workgroupMemory
	privateMemory // the invocation's own, outside functions
	escapedMemory // local variables whose address goes elsewhere
	firstLocal    // each other local variable has one of the bits from here on

	sharedMemory = firstLocal - 1
	localBits    = 60
)

// conduct is what decides how far an expression may move.
type conduct struct {
	reads memory
	// effect says that it may write any shared memory, or must keep its place for another reason.
	effect bool
	// delicate says that it matters whether it runs: it may be out of bounds, or
	// involve other invocations. It must not seem to be guarded by ?:, && or ||.
	delicate bool
}

func (c *conduct) add(other conduct) {
	c.reads |= other.reads
	c.effect = c.effect || other.effect
	c.delicate = c.delicate || other.delicate
}

var anyEffect = conduct{reads: sharedMemory, effect: true, delicate: true}

// conductOf takes whatever it does not know for an effect.
func (b *Builder) conductOf(in spirv.Instruction) conduct {
	op := in.Op()
	switch op {
	case grammar.OpLoad:
		if !isPlainAccess(in) || b.isVolatile(in.Pointer()) {
			return anyEffect
		}
		pointer := b.valueOf(in.Pointer())
		return conduct{reads: b.memoryAt(in.Pointer()), delicate: pointer != nil && pointer.computed}
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpPtrAccessChain,
		grammar.OpInBoundsPtrAccessChain, grammar.OpArrayLength, grammar.OpImageTexelPointer,
		grammar.OpPtrEqual, grammar.OpPtrNotEqual, grammar.OpPtrDiff, grammar.OpSampledImage, grammar.OpImage,
		grammar.OpCooperativeMatrixLengthKHR:
		return conduct{}
	case grammar.OpUDiv, grammar.OpSDiv, grammar.OpUMod, grammar.OpSMod, grammar.OpSRem:
		return conduct{delicate: b.m.Def(in.Operand2()).Op() != grammar.OpConstant}
	case grammar.OpExtInst:
		set, number, _ := b.m.ExtInst(in)
		if set != grammar.ExtGLSL && set != grammar.ExtOpenCL || set.Instruction(number) == nil {
			return anyEffect
		}
		for _, id := range in.Arguments() {
			if b.m.TypeOf(id).IsPointer() {
				return anyEffect
			}
		}
		return conduct{}
	}
	switch op.Class() {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassRelationalAndLogical,
		grammar.ClassComposite, grammar.ClassConversion:
		if op.HasType() && op != grammar.OpCooperativeMatrixReduceNV {
			return conduct{}
		}
	case grammar.ClassImage, grammar.ClassDerivative, grammar.ClassNonUniform:
		if op.HasType() { // a demotion changes what the last two give
			return conduct{reads: deviceMemory, delicate: true}
		}
	}
	return anyEffect
}

// rootOf returns the variable into which a pointer leads, or else the pointer that it starts from.
func (b *Builder) rootOf(pointer spirv.ID) spirv.ID {
	if v := b.valueOf(pointer); v != nil {
		return v.root
	}
	return pointer
}

func (b *Builder) isVolatile(pointer spirv.ID) bool {
	return b.globalOf(b.rootOf(pointer)).volatile
}

// memoryAt returns the regions that a pointer may lead into: none, if nothing can change there.
func (b *Builder) memoryAt(pointer spirv.ID) memory {
	if root := b.valueOf(b.rootOf(pointer)); root != nil && root.variable != 0 && !root.escapes {
		return firstLocal << (root.variable % localBits)
	}
	typ := b.m.TypeOf(pointer)
	if !typ.IsPointer() {
		return sharedMemory
	}
	switch typ.StorageClass() {
	case grammar.StorageClassInput, grammar.StorageClassPushConstant, grammar.StorageClassUniformConstant:
		return 0
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer, grammar.StorageClassCrossWorkgroup,
		grammar.StorageClassPhysicalStorageBuffer:
		return deviceMemory
	case grammar.StorageClassWorkgroup:
		return workgroupMemory
	case grammar.StorageClassPrivate, grammar.StorageClassOutput:
		return privateMemory
	case grammar.StorageClassFunction:
		return escapedMemory
	}
	return sharedMemory
}

// write notes that some regions change now.
func (b *Builder) write(regions memory) {
	for ; regions != 0; regions &= regions - 1 {
		b.written[bits.TrailingZeros64(uint64(regions))] = b.clock
	}
}

// stale reports whether memory that a value reads has changed since it was defined.
func (b *Builder) stale(v *value) bool {
	for regions := v.reads; regions != 0; regions &= regions - 1 {
		if b.written[bits.TrailingZeros64(uint64(regions))] > v.time {
			return true
		}
	}
	return false
}
