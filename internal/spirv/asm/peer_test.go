package asm

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// sampler makes instructions from their grammar.
type sampler struct {
	builder
	integer, one uint32
	// want is the value for an operand of the kind wanted.
	wanted grammar.Kind
	want   uint32
}

func newSampler() *sampler {
	s := new(sampler)
	s.integer = s.define(grammar.OpTypeInt, 32, 1)
	s.one = s.value(grammar.OpConstant, s.integer, 1)
	return s
}

// operands makes each optional operand, and two of a repeated one, if full is set.
func (s *sampler) operands(specs []grammar.Operand, full bool) []uint32 {
	var words []uint32
	for _, spec := range specs {
		if full || spec.Quantity == grammar.One {
			words = append(words, s.operand(spec.Kind)...)
		}
		if full && spec.Quantity == grammar.Repeated {
			words = append(words, s.operand(spec.Kind)...)
		}
	}
	return words
}

func (s *sampler) operand(kind grammar.Kind) []uint32 {
	switch kind {
	case grammar.KindIDResultType:
		return []uint32{s.integer}
	case grammar.KindIDResult:
		return []uint32{s.id()}
	case grammar.KindLiteralString:
		return text("a \"é\\\n")
	case grammar.KindLiteralInteger, grammar.KindLiteralFloat, grammar.KindLiteralContextDependentNumber:
		return []uint32{0xc0490fdb}
	}
	switch kind.Category() {
	case grammar.CategoryID:
		return []uint32{s.one}
	case grammar.CategoryComposite:
		return []uint32{s.one, s.one}
	}
	value := s.want
	if kind != s.wanted {
		value = kind.Enumerants()[0].Value
	}
	words := []uint32{value}
	for _, e := range kind.Enumerants() {
		if e.Value == value || kind.Category() == grammar.CategoryBitEnum && e.Value&value != 0 {
			words = append(words, s.operands(e.Parameters, true)...)
		}
	}
	return words
}

// everyWay calls add with the operands of an instruction: the fewest, the most,
// and with each value of each enumerated one.
func (s *sampler) everyWay(specs []grammar.Operand, add func(operands []uint32)) {
	if slices.ContainsFunc(specs, stumpsPeer) {
		return
	}
	s.wanted = grammar.KindRaw
	add(s.operands(specs, false))
	add(s.operands(specs, true))
	for _, spec := range specs {
		s.wanted = spec.Kind
		var all uint32
		for _, e := range spec.Kind.Enumerants() {
			if !slices.ContainsFunc(e.Parameters, stumpsPeer) {
				s.want, all = e.Value, all|e.Value
				add(s.operands(specs, true))
			}
		}
		s.want = all
		if spec.Kind.Category() == grammar.CategoryBitEnum {
			add(s.operands(specs, true))
		}
	}
}

// stumpsPeer reports whether spirv-dis 2026.2 stops at an operand with an internal error.
func stumpsPeer(spec grammar.Operand) bool {
	return spec.Kind == grammar.KindInitializationModeQualifier
}

func TestEveryOpcodeAgainstSpirvDis(t *testing.T) {
	s := newSampler()
	for code := range 1 << 16 {
		switch op := grammar.Op(code); op {
		case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR, grammar.OpExtInstImport, grammar.OpSpecConstantOp:
		default:
			if op.Known() {
				s.everyWay(op.Info().Operands, func(operands []uint32) { s.add(op, operands...) })
			}
		}
	}
	compare(t, &s.builder)
}

// Some kinds occur only as the parameter of a decoration or an execution mode.
func TestEveryParameterAgainstSpirvDis(t *testing.T) {
	s := newSampler()
	kinds := map[grammar.Op]grammar.Kind{
		grammar.OpDecorate:      grammar.KindDecoration,
		grammar.OpExecutionMode: grammar.KindExecutionMode,
	}
	for op, kind := range kinds {
		for _, e := range kind.Enumerants() {
			s.everyWay(e.Parameters, func(operands []uint32) {
				s.add(op, append([]uint32{s.value(grammar.OpUndef, s.integer) + 1, e.Value}, operands...)...)
				s.value(grammar.OpUndef, s.integer)
			})
		}
	}
	compare(t, &s.builder)
}

func TestEveryExtendedInstructionAgainstSpirvDis(t *testing.T) {
	s := newSampler()
	for set := grammar.ExtNonSemantic; set <= grammar.ExtArmMotionEngine; set++ {
		name := set.String()
		if grammar.LookupExtSet(name) != set {
			name += ".100"
		}
		id := s.define(grammar.OpExtInstImport, text(name)...)
		for number := range uint32(300) {
			if known := set.Instruction(number); known != nil {
				s.everyWay(known.Operands, func(operands []uint32) {
					s.value(grammar.OpExtInst, s.integer, append([]uint32{id, number}, operands...)...)
				})
			} else if set.IsNonSemantic() {
				s.value(grammar.OpExtInstWithForwardRefsKHR, s.integer, id, number, s.one)
			}
		}
	}
	compare(t, &s.builder)
}

func TestSpecConstantOpsAgainstSpirvDis(t *testing.T) {
	names := strings.Fields(`SConvert UConvert FConvert SNegate Not IAdd ISub IMul UDiv SDiv UMod SRem SMod
		ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor BitwiseAnd VectorShuffle
		CompositeExtract CompositeInsert LogicalOr LogicalAnd LogicalNot LogicalEqual LogicalNotEqual Select IEqual
		INotEqual ULessThan SLessThan UGreaterThan SGreaterThan ULessThanEqual SLessThanEqual UGreaterThanEqual
		SGreaterThanEqual QuantizeToF16 ConvertFToS ConvertSToF ConvertFToU ConvertUToF ConvertPtrToU ConvertUToPtr
		GenericCastToPtr PtrCastToGeneric Bitcast FNegate FAdd FSub FMul FDiv FRem FMod AccessChain
		InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain CooperativeMatrixLengthNV CooperativeMatrixLengthKHR`)
	s := newSampler()
	for code := range uint32(1 << 16) {
		if op := grammar.Op(code); op.Known() && slices.Contains(names, op.String()[2:]) {
			operands := s.operands(op.Info().Operands[2:], true)
			s.value(grammar.OpSpecConstantOp, s.integer, append([]uint32{code}, operands...)...)
		}
	}
	compare(t, &s.builder)
}

func TestConstantsAgainstSpirvDis(t *testing.T) {
	var b builder
	random := rand.New(rand.NewPCG(1, 2))
	for _, narrow := range [][]uint32{{16}, {16, 0}, {8, 4214}, {8, 4215}, {8}} {
		typ := b.define(grammar.OpTypeFloat, narrow...)
		for bits := range uint32(1) << narrow[0] {
			b.value(grammar.OpConstant, typ, bits)
		}
	}
	single, double := b.define(grammar.OpTypeFloat, 32), b.define(grammar.OpTypeFloat, 64)
	for range 10_000 {
		// Long runs of zeros and ones reach the subnormals, infinities and NaNs.
		bits := random.Uint64()>>random.IntN(65)<<random.IntN(64) ^ math.MaxUint64<<random.IntN(65)>>random.IntN(2)
		round := float64(random.IntN(2000)-1000) * math.Pow10(random.IntN(50)-25)
		high := uint64(math.Float32bits(float32(round))) << 32
		for _, bits := range []uint64{bits, random.Uint64(), math.Float64bits(round), high} {
			b.value(grammar.OpConstant, single, uint32(bits>>32))
			b.value(grammar.OpSpecConstant, double, uint32(bits), uint32(bits>>32))
		}
	}
	for _, width := range []uint32{1, 7, 8, 16, 32, 40, 64, 128} {
		for signed := range uint32(2) {
			typ := b.define(grammar.OpTypeInt, width, signed)
			for range 50 {
				literal := make([]uint32, (width+31)/32)
				for i := range literal {
					literal[i] = uint32(random.Int64() << 1 >> 32 >> random.IntN(32))
				}
				selector := b.value(grammar.OpConstant, typ, literal...)
				b.add(grammar.OpSwitch, slices.Concat([]uint32{selector, 1}, literal, []uint32{1})...)
			}
		}
	}
	compare(t, &b)
}

func TestClashingNamesAgainstSpirvDis(t *testing.T) {
	var b builder
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		near := func() uint32 { return max(b.last, 10) - 9 + random.Uint32N(20) }
		number := strconv.Itoa(int(near()))
		pool := []string{
			"", "_", "a", "a_0", "a_1", "a.0", "void", "void_3", "é",
			number, number + "_0", "0" + number, "4294967297",
		}
		b.name(near(), pool[random.IntN(len(pool))])
		switch random.IntN(5) {
		case 0:
			b.define(grammar.OpTypeVoid)
		case 1:
			b.define(grammar.OpTypePointer, 7, near())
		case 2:
			b.define(grammar.OpTypeOpaque, text(pool[random.IntN(len(pool))])...)
		}
		b.define(grammar.OpLabel)
		b.define(grammar.OpLabel)
	}
	b.last += 20
	compare(t, &b)
}
