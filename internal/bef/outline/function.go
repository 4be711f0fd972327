package outline

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/diff"
)

type builder struct {
	*source
	out         *diff.Outline
	kernelNames []diff.Hash

	fn        *bef.Function
	registers []register     // and then the pseudo result
	streams   map[uint32]int // the first kernel of each

	shape diff.Hash
	refs  []diff.Ref
	text  []byte
}

// register is what follows from a function's kernels.
type register struct {
	kernel, result uint32 // where it is first defined
	defined        bool
	users          uint32
	readers        diff.Hash // the sum for all, as their order means nothing
}

func reader(k bef.KernelIndex) diff.Hash { return diff.Hash(0).Add(uint64(k)) }

// addFunction makes line i of kernel i. The pseudo kernel's is the signature.
func (b *builder) addFunction(fn *bef.Function) {
	it := diff.Item{What: "function", Key: fn.Name.Text, Tier: diff.Code}
	if fn.IsRegion() {
		it.What = "region"
	}
	b.out.AddItem(it)
	b.fn, b.streams = fn, map[uint32]int{}
	b.trace()

	b.signature()
	b.endLine(fn.Spans.Entry().Start)
	for i := 1; i < len(fn.Kernels); i++ {
		b.kernel(i)
		b.endLine(fn.Kernels[i].Record().Start)
	}
	if fn.HasBody() {
		for _, r := range fn.ResultRegisters {
			b.read(r)
		}
		b.endLine(fn.Spans.ResultRegisters().Start)
	}
}

func (b *builder) add(n uint32) { b.shape = b.shape.Add(uint64(n)) }

func (b *builder) endLine(offset int) {
	b.out.AddLine(offset, b.shape, b.refs...)
	b.shape, b.refs = 0, b.refs[:0]
}

// trace finds where each register is defined and read.
func (b *builder) trace() {
	fn := b.fn
	b.registers = slices.Grow(b.registers[:0], len(fn.Registers)+1)[:len(fn.Registers)+1]
	clear(b.registers)
	for i := range fn.Kernels {
		k := &fn.Kernels[i]
		for position, r := range k.Results().All {
			if r <= fn.PseudoResult() && !b.registers[r].defined {
				reg := &b.registers[r]
				reg.kernel, reg.result, reg.defined = uint32(i), uint32(position), true
			}
		}
		for _, r := range k.Arguments().All {
			if fn.HasRegister(r) {
				b.registers[r].users++
				b.registers[r].readers += reader(bef.KernelIndex(i))
			}
		}
		if i > 0 && k.Arguments().Len() == 0 {
			b.registers[fn.PseudoResult()].readers += reader(bef.KernelIndex(i))
		}
	}
	for _, r := range fn.ResultRegisters {
		if fn.HasRegister(r) {
			b.registers[r].users++
		}
	}
}

func (b *builder) signature() {
	fn := b.fn
	b.shape = b.shape.Add(uint64(fn.Kind)).Text(fn.Name.Text).Add(uint64(len(fn.Arguments)))
	for _, t := range slices.Concat(fn.Arguments, fn.Results) {
		b.shape = b.shape.Text(b.f.TypeName(t))
	}
	for r := range fn.Registers {
		if !b.registers[r].defined {
			b.add(fn.Registers[r].UserCount)
		}
	}
	if len(fn.Kernels) > 0 {
		b.kernel(0)
		for position, r := range fn.Kernels[0].Results().All {
			if position > 0 { // arguments arrive in the first registers
				b.add(uint32(r))
			}
		}
	}
}

func (b *builder) kernel(i int) {
	k := &b.fn.Kernels[i]
	if code := k.Code(); uint64(code) < uint64(len(b.kernelNames)) {
		b.shape = b.shape.Add(uint64(b.kernelNames[code]))
	} else {
		b.add(uint32(code))
	}
	b.add(k.NumOperands)
	b.add(uint32(k.Arguments().Len()))
	for _, r := range k.Arguments().All {
		b.read(r)
	}
	site := tensorflow.Site{Function: b.fn, Index: bef.KernelIndex(i)}
	keyPosition, key, localKey := b.opKey(site)
	for position, offset := range k.Attributes().All {
		if localKey && position == keyPosition {
			continue
		}
		index, ok := b.f.AttributeIndex(offset)
		b.refer(len(b.f.Functions)+int(index), ok, uint32(offset))
	}
	for _, index := range k.Functions().All {
		b.refer(int(index), b.f.Function(index) != nil, uint32(index))
	}
	for position, readers := range k.UsedBy {
		b.define(i, position, readers)
	}
	// A stream's number means nothing; which kernels share it does.
	if _, met := b.streams[k.Stream]; !met {
		b.streams[k.Stream] = i
	}
	b.refs = append(b.refs, diff.ToLine(b.streams[k.Stream]))
	if localKey {
		b.addOpKey(site, key)
	}
	if b.debug {
		b.debugInformation(i)
	}
}

// refer adds an item or, if there is none, the number that was to lead to it.
func (b *builder) refer(item int, exists bool, stored uint32) {
	b.shape = b.shape.Flag(exists)
	if exists {
		b.refs = append(b.refs, diff.ToItem(item))
	} else {
		b.add(stored)
	}
}

func (b *builder) read(r bef.RegisterIndex) {
	defined := r <= b.fn.PseudoResult() && b.registers[r].defined
	b.shape = b.shape.Flag(defined)
	if defined {
		b.add(b.registers[r].result)
		b.refs = append(b.refs, diff.ToLine(int(b.registers[r].kernel)))
	} else {
		b.add(uint32(r))
	}
}

// define adds a result. The executor trusts its stored users, so they count, but
// only as far as they are wrong: a new reader is no change to the definition.
func (b *builder) define(kernel, position int, stored bef.Words[bef.KernelIndex]) {
	r := b.fn.Kernels[kernel].Results().At(position)
	if r > b.fn.PseudoResult() {
		b.add(uint32(r))
		return
	}
	reg := &b.registers[r]
	excess := -reg.readers
	for _, k := range stored.All {
		excess += reader(k)
	}
	b.shape = b.shape.Flag(int(reg.kernel) == kernel && int(reg.result) == position).Add(uint64(excess))
	if b.fn.HasRegister(r) {
		b.add(b.fn.Registers[r].UserCount - reg.users)
	}
}

func (b *builder) debugInformation(i int) {
	k := &b.fn.Kernels[i]
	b.text = mlir.AppendLocation(b.text[:0], b.f, locationOf(b.fn, i))
	b.shape = b.shape.Bytes(b.text)
	for position := range k.Attributes().Len() {
		name, _ := b.f.AttributeName(b.fn, k, position)
		b.shape = b.shape.Text(name)
	}
	for _, r := range k.Results().All {
		if b.fn.HasRegister(r) {
			b.shape = b.shape.Text(b.f.TypeName(b.fn.Registers[r].Type))
		}
	}
}

// locationOf gives the pseudo kernel the location of its function.
func locationOf(fn *bef.Function, kernel int) bef.LocationOffset {
	if kernel == 0 {
		return fn.Location
	}
	return fn.Kernels[kernel].Location()
}
