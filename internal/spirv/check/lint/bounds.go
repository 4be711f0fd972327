package lint

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

var indexOutOfBounds = rule.Declare(rule.Lint, finding.Rule{
	Name: "index-out-of-bounds", Severity: finding.Warning,
	Summary: "A constant index lies outside its array, vector or matrix.",
	Explanation: `The module is valid, but the access is undefined if it runs. Compilers refuse such an index in
the source, so it mostly comes from unrolling, inlining or specializing. An index or a length that
specialization can still change is not judged.`,
})

func (l *linter) checkChainBounds(in spirv.Instruction) {
	t := l.Type(l.TypeOf(in.Base()).Pointee())
	for _, index := range in.Indexes() {
		if t.Op() == grammar.OpTypeStruct {
			member, _ := l.IntConstant(index)
			if member >= uint64(len(t.MemberTypes())) {
				return
			}
			t = t.Member(int(member))
			continue
		}
		l.checkIndex(in, in.Base(), t, index)
		t = t.Element()
	}
}

// checkIndex judges an index into a value of a type, which lies in whole.
func (l *linter) checkIndex(in spirv.Instruction, whole spirv.ID, t spirv.Type, id spirv.ID) {
	bits, fixed := l.IntConstant(id)
	if !fixed || bits == 0 || l.TypeOf(id).Width() > 64 {
		return
	}
	index := specialize.Value{Type: l.TypeOf(id), Bits: bits}.Int() // indexes are signed, whatever their type
	length := uint64(max(t.ComponentCount(), t.ColumnCount()))
	if t.Op() == grammar.OpTypeArray {
		length, _ = l.IntConstant(t.Length())
	}
	isSequence := length > 0 || t.Op() == grammar.OpTypeRuntimeArray
	if isSequence && index < 0 || length > 0 && uint64(index) >= length {
		at := rule.Words(func() string { return l.words.At(in.Pos) })
		l.Report(indexOutOfBounds, in.Pos, in.Result(), whole, id).
			Say("the index %d %v lies outside the %v of %v", index, at, l.TypeName(t.ID), l.spelled(whole))
	}
}
