package container

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
)

func init() { Family.OnModule(memoryModel) }

var memoryModelMissing = rule.Declare(rule.Container, finding.Rule{
	Name: "memory-model-missing", Severity: finding.Error,
	Summary: "The module has no OpMemoryModel.",
	Explanation: `Every module has one OpMemoryModel, after its capabilities and imports. It gives the
addressing model, which decides what functions may do with pointers.`,
})

func memoryModel(c *rule.Context) {
	if c.MemoryPos == 0 && c.Whole() {
		c.Report(memoryModelMissing, spirv.HeaderWords).Say("the module has no OpMemoryModel")
	}
}
