package pseudo

import (
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var addressSpaces = map[grammar.StorageClass]string{
	grammar.StorageClassFunction: "", grammar.StorageClassCrossWorkgroup: "global ",
	grammar.StorageClassPhysicalStorageBuffer: "", grammar.StorageClassGeneric: "generic ",
}

// spellType differs from spirv.Type.String in being C: it has pointers, and our names.
func (s *Speller) spellType(t spirv.Type) string {
	switch t.Op() {
	case grammar.OpTypePointer:
		return s.storageWord(t.StorageClass()) + s.Name(t.Pointee()) + "*"
	case grammar.OpTypeUntypedPointerKHR:
		return s.storageWord(t.StorageClass()) + "void*"
	case grammar.OpTypeArray, grammar.OpTypeRuntimeArray:
		element, length := s.Name(t.ElementType()), "["+s.count(t.Length())+"]"
		if i := strings.IndexByte(element, '['); i >= 0 && strings.HasSuffix(element, "]") {
			return element[:i] + length + element[i:] // the outermost length comes first
		}
		return element + length
	case grammar.OpTypeCooperativeMatrixKHR:
		parts := []string{s.Name(t.ComponentType()), s.count(t.Rows()), s.count(t.Columns()), s.count(t.Use())}
		if use, ok := s.m.IntConstant(t.Use()); ok && use <= 2 {
			parts[3] = [...]string{"A", "B", "Accumulator"}[use]
		}
		return "coopmat<" + strings.Join(parts, ", ") + ">"
	}
	return t.String()
}

func (s *Speller) count(id spirv.ID) string {
	if s.globalOf(id).isValue {
		return s.useOf(id).String()
	}
	if id == 0 {
		return ""
	}
	return s.Name(id)
}

// storageWord returns the qualifier of a storage class, with a space after it if there is one.
func (s *Speller) storageWord(class grammar.StorageClass) string {
	if word, ok := addressSpaces[class]; ok {
		return word
	}
	switch shader := s.m.IsShader(); {
	case class == grammar.StorageClassWorkgroup && shader:
		return "shared "
	case class == grammar.StorageClassWorkgroup:
		return "local "
	case class == grammar.StorageClassUniformConstant && !shader:
		return "constant "
	case class == grammar.StorageClassUniformConstant:
		return "uniform "
	case class == grammar.StorageClassPushConstant:
		return "push_constant "
	case class == grammar.StorageClassInput:
		return "in "
	case class == grammar.StorageClassOutput:
		return "out "
	case class == grammar.StorageClassStorageBuffer:
		return "buffer "
	}
	return lowerFirst(class.String()) + " "
}
