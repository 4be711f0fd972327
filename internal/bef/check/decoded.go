package check

import (
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
)

// ruleOf returns the rule that a fault of the decoder breaks, or nil if it is a
// refusal.
func ruleOf(f *bef.File, err *bef.Error) *finding.Rule {
	switch err.Kind {
	case bef.FaultTruncated:
		return truncated
	case bef.FaultSectionHeader:
		return sectionHeader
	case bef.FaultSectionMissing:
		return sectionMissing
	case bef.FaultSectionRepeated:
		return sectionRepeated
	case bef.FaultUnterminated:
		return unterminatedString
	case bef.FaultTable:
		return tableSize
	case bef.FaultStringOffset:
		return stringOffset
	case bef.FaultTypeIndex:
		return typeIndex
	case bef.FaultFunctionKind:
		return functionKind
	case bef.FaultOptionalCount:
		return optionalMismatch
	case bef.FaultAttributeOffset:
		return attributeOffset
	case bef.FaultAttributeValue:
		return attributeValue
	case bef.FaultLocationRecord:
		return locationRecord
	case bef.FaultFunctionOffset:
		return functionOffset
	case bef.FaultFunctionLocation, bef.FaultRegisterCount, bef.FaultUserCount, bef.FaultKernelCount,
		bef.FaultKernelEntry:
		return functionBody
	case bef.FaultResultRegister:
		if err.Damage {
			return functionBody
		}
		return registerRange
	case bef.FaultSyncResultArgument, bef.FaultSyncResultRepeated:
		return syncResult
	case bef.FaultAlignment:
		return kernelAlignment
	case bef.FaultKernelRecord:
		return kernelRecord
	case bef.FaultSharing:
		// No valid aggregate shares its parts. Other sharing is merely past a limit.
		if within(f, bef.SectionAttributes, err.Offset) {
			return attributeValue
		}
	}
	return nil
}

func isAboutBody(err *bef.Error) bool {
	return bef.FaultFunctionOffset <= err.Kind && err.Kind <= bef.FaultKernelRecord
}

// within reports whether an offset is in the payload of a section, or at its end.
func within(f *bef.File, id bef.SectionID, offset int) bool {
	s := f.Section(id)
	return s != nil && s.Payload.Start <= offset && offset <= s.Payload.End
}

// faultsIn returns what the decoder found wrong in a section.
func faultsIn(f *bef.File, id bef.SectionID) []*bef.Error {
	var faults []*bef.Error
	for _, err := range f.Faults {
		if !isAboutSections(err) && within(f, id, err.Offset) {
			faults = append(faults, err)
		}
	}
	return faults
}

// adopt records a fault that the decoder found, which must not be a refusal.
func (r *report) adopt(err *bef.Error) *Fault {
	rule, fn := ruleOf(r.file, err), r.file.Function(err.Function)
	if fn == nil {
		return r.add(rule, err.Offset, "%s", err.Cause)
	}
	return r.addIn(fn, err.Kernel, rule, err.Offset, "%s", strings.TrimPrefix(err.Cause, fn.Describe()+": "))
}
