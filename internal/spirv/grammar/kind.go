package grammar

import (
	"sort"
	"strconv"
	"strings"
)

// Kind is the kind of an operand. The zero kind, KindRaw, is a word that the
// grammar does not explain.
type Kind uint8

// Category says how an operand of some kind is encoded.
type Category uint8

// The categories.
const (
	CategoryRaw       Category = iota
	CategoryID                 // one word that defines or uses an id
	CategoryLiteral            // a number or a string
	CategoryValueEnum          // one enumerant, then its parameters
	CategoryBitEnum            // a mask, then the parameters of each bit, lowest first
	CategoryComposite          // a pair of operands
)

// Enumerant is one value, or one bit, of an enumerated kind.
type Enumerant struct {
	Value      uint32
	Name       string
	Parameters []Operand
	Requires   Requirements
}

type kindEntry struct {
	name       string
	category   Category
	enumerants []Enumerant // sorted by value
}

// String returns the grammar's name for the kind, as in "StorageClass".
func (k Kind) String() string { return kinds[k].name }

// Category says how operands of this kind are encoded.
func (k Kind) Category() Category { return kinds[k].category }

// IsID reports whether the operand is an id, be it the result or a use.
func (k Kind) IsID() bool { return kinds[k].category == CategoryID }

// Enumerants returns the values of an enumerated kind, in ascending order.
func (k Kind) Enumerants() []Enumerant { return kinds[k].enumerants }

// Enumerant finds a value, or a single bit of a mask. It is nil if unknown.
func (k Kind) Enumerant(value uint32) *Enumerant {
	list := kinds[k].enumerants
	if uint64(value) < uint64(len(list)) && list[value].Value == value {
		return &list[value] // core values are mostly numbered without gaps
	}
	list = list[:min(uint64(len(list)), uint64(value)+1)] // none stands later than its value
	i := sort.Search(len(list), func(i int) bool { return list[i].Value >= value })
	if i == len(list) || list[i].Value != value {
		return nil
	}
	return &list[i]
}

// Format names a value, or the bits of a mask as in "Inline|Pure". What has no
// name is written as a number.
func (k Kind) Format(value uint32) string {
	if e := k.Enumerant(value); e != nil {
		return e.Name
	}
	if k.Category() != CategoryBitEnum || value&(value-1) == 0 {
		return strconv.FormatUint(uint64(value), 10)
	}
	var names []string
	for rest := value; rest != 0; rest &= rest - 1 {
		names = append(names, k.Format(rest&-rest))
	}
	return strings.Join(names, "|")
}
