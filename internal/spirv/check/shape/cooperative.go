package shape

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func (s *subject) agreeLoosely(need *Need, t, other *trait.Type) bool {
	sizedByID := t.Traits&other.Traits&(trait.CooperativeMatrix|trait.LongVector) != 0
	return need.loose && sizedByID && s.agree(t, other, link{mine: trait.Count, theirs: trait.Count})
}

// matricesAgree is what the same Count means for cooperative matrices.
func (s *subject) matricesAgree(t, other spirv.Type) bool {
	c := s.c
	if t.Op() != other.Op() || Differ(c, t.Rows(), other.Rows()) || Differ(c, t.Columns(), other.Columns()) {
		return false
	}
	converts := s.in.Op().Class() == grammar.ClassConversion && s.in.Op() != grammar.OpBitcast
	return !Differ(c, MatrixScope(t), MatrixScope(other)) &&
		(!Differ(c, t.Use(), other.Use()) || converts && MayChangeUse(c, t))
}

// MayChangeUse reports whether a conversion may give a cooperative matrix of
// some type another use.
func MayChangeUse(c *rule.Context, t spirv.Type) bool {
	use, _ := c.IntConstant(t.Use())
	return use == uint64(grammar.CooperativeMatrixUseMatrixAccumulatorKHR) &&
		c.Has(grammar.CapabilityCooperativeMatrixConversionsNV)
}

// MatrixScope returns the scope of a cooperative matrix type of either extension.
func MatrixScope(t spirv.Type) spirv.ID { return max(t.Scope(), t.ExecutionScope()) }

// Differ reports whether two ids are integer constants that can never be equal.
func Differ(c *rule.Context, a, b spirv.ID) bool {
	if a == b {
		return false
	}
	x, xFixed := c.IntConstant(a)
	y, yFixed := c.IntConstant(b)
	return xFixed && yFixed && x != y
}
