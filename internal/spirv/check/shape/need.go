package shape

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

// Need is what a result or an operand must be like. The zero Need asks nothing,
// not even a value, and so holds the place of a literal, a type or a label.
type Need struct {
	excluded trait.Set
	set      trait.Set
	links    [3]link
	linked   uint8

	value, pointer, constant, variable, loose bool
	// crossed says that even the result's own type might fail a link.
	crossed bool

	classes []grammar.StorageClass
	rule    *finding.Rule
	vuid    string
}

// admits reports whether a type meets all of a Need but its links, whatever
// value has it.
func (n *Need) admits(t *trait.Type) bool {
	return t != nil && t.Traits&n.excluded == 0 && !n.pointer && !n.constant && !n.variable
}

// followsResult reports whether a Need is linked to the result and to nothing
// else, in a way that the result's own type would meet.
func (n *Need) followsResult() bool {
	elsewhere := func(l link) bool { return l.other != Result || l.mine != l.theirs }
	return n.linked > 0 && !slices.ContainsFunc(n.links[:n.linked], elsewhere)
}

// link says that a fact of one type must equal a fact of another.
type link struct {
	mine, theirs trait.Fact
	other        Place
}

// Place is the result, or an operand counted from the first after the result.
type Place int8

// The places that a Need can refer to.
const (
	Result Place = iota - 1
	First
	Second
	Third
	Fourth
	Fifth
)

// Common needs.
var (
	Skip     = Need{}
	Value    = Is(0)
	AsResult = As(Result)
)

// Is needs a value whose type is in a set.
func Is(set trait.Set) Need { return Need{value: true, set: set, excluded: set.Excluded()} }

// As needs the very type of another place.
func As(other Place) Need { return Is(0).Same(other, trait.Identity) }

// PointerTo needs a pointer, into one of some storage classes if any are given.
// The set and the links of the pointee's Need apply unless the pointer is untyped.
func PointerTo(pointee Need, classes ...grammar.StorageClass) Need {
	pointee.value, pointee.pointer, pointee.classes = true, true, classes
	return pointee
}

// Same adds that the type agrees in some facts with that of another place.
func (n Need) Same(other Place, facts ...trait.Fact) Need {
	for _, fact := range facts {
		n = n.Match(fact, other, fact)
	}
	return n
}

// Match adds that a fact of the type equals some fact of another place's. A
// scalar that multiplies a vector is Value.Match(Identity, Result, Component).
func (n Need) Match(mine trait.Fact, other Place, theirs trait.Fact) Need {
	n.links[n.linked] = link{mine, theirs, other}
	n.linked++
	n.crossed = n.crossed || other != Result || mine != theirs
	return n
}

// Constant adds that the operand is a constant, be it one for specialization.
func (n Need) Constant() Need {
	n.constant = true
	return n
}

// Variable adds that the operand is a variable, and no other pointer.
func (n Need) Variable() Need {
	n.variable = true
	return n
}

// Loosely lets a cooperative matrix or a long vector stand for another of the
// same size, where the very type is needed. Their sizes are ids, so that one such
// type can be declared in several ways.
func (n Need) Loosely() Need {
	n.loose = true
	return n
}

// Under has a breach reported under another rule than the table's.
func (n Need) Under(r *finding.Rule) Need {
	n.rule = r
	return n
}

// VUID has a breach cite a valid-usage id under Vulkan.
func (n Need) VUID(vuid string) Need {
	n.vuid = vuid
	return n
}
