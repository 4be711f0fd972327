// Package interfaces is the family of rules for the variables of an entry
// point: which it must list, and their locations, components and interpolation.
package interfaces

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() { Family.OnModule(checkEntryPoints) }

var (
	interfaceInvalid = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "interface-invalid", Severity: finding.Error,
		Summary: "An OpEntryPoint lists something that it may not, or two variables where it may have one.",
		Explanation: `Up to SPIR-V 1.3 the list holds only Input and Output variables. From 1.4 it holds global
variables of every storage class, each of them once. There is one block of push constants, one task payload,
one incoming ray payload, one hit attribute and one incoming callable datum.`,
	})
	interfaceUnlisted = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "interface-unlisted", Severity: finding.Error,
		Summary: "An entry point uses a variable that its OpEntryPoint does not list.",
		Explanation: `The list must hold every Input and Output variable that the entry point's functions refer to
and, from SPIR-V 1.4, every other global variable too. Raising a module's version without adding them is
the usual cause.`,
	})
)

// checker holds what is worked out once for all entry points.
type checker struct {
	*rule.Context
	listsAll    bool                           // entry points list global variables of every class
	listable    []spirv.ID                     // the variables that they list if they use them
	listed      map[spirv.ID]*spirv.EntryPoint // the last entry point to list each id
	judged      map[variableUse]*footprint
	blockClaims map[spirv.ID]*claim // of the blocks whose members have the locations
	searches
}

type variableUse struct {
	id    spirv.ID
	model grammar.ExecutionModel
}

func checkEntryPoints(c *rule.Context) {
	if len(c.EntryPoints) == 0 {
		return
	}
	k := checker{
		Context: c, listsAll: c.Version >= grammar.MakeVersion(1, 4),
		listed: map[spirv.ID]*spirv.EntryPoint{}, judged: map[variableUse]*footprint{},
		blockClaims: map[spirv.ID]*claim{},
	}
	for in := range c.Declarations(c.All()) {
		if in.Op().IsVariable() && c.DefPos(in.Result()) == in.Pos && k.mustList(in) {
			k.listable = append(k.listable, in.Result())
		}
	}
	for i := range c.EntryPoints {
		entry := &c.EntryPoints[i]
		variables, sound := k.readList(entry)
		if sound { // or else the variable that is missing may be the one that was meant
			k.findUnlisted(entry)
		}
		k.findExcess(entry, variables)
		k.checkWorkgroup(entry, variables)
		k.checkStageVariables(entry, variables)
	}
}

func passesBetweenStages(variable spirv.Instruction) bool {
	return variable.StorageClass() == grammar.StorageClassInput || variable.StorageClass() == grammar.StorageClassOutput
}

// mustList reports whether the entry points that use a variable list it.
func (k *checker) mustList(variable spirv.Instruction) bool {
	return k.listsAll && variable.StorageClass() != grammar.StorageClassFunction || passesBetweenStages(variable)
}

// readList returns the variables that an entry point rightly lists, each once.
func (k *checker) readList(entry *spirv.EntryPoint) (variables []spirv.Instruction, sound bool) {
	variables, sound = make([]spirv.Instruction, 0, len(entry.Interface)), true
	for _, id := range entry.Interface {
		def := k.Def(id)
		repeated := k.listed[id] == entry
		k.listed[id] = entry
		var why rule.Words
		switch {
		case def.Pos == 0:
			sound = false
		case !def.Op().IsVariable():
			why = rule.Phrase(", which is an %v and not a variable", def.Op())
		case def.StorageClass() == grammar.StorageClassFunction:
			why = rule.Phrase(", which is local to a function")
		case !k.listsAll && !passesBetweenStages(def):
			why = rule.Phrase(", which is in %v storage; before SPIR-V 1.4 it lists only Input and Output",
				def.StorageClass())
		case repeated && k.listsAll:
			why = rule.Phrase(" twice")
		case !repeated:
			variables = append(variables, def)
		}
		if why != nil && sound {
			k.Report(interfaceInvalid, entry.Pos, id).Say("%v lists %v%v", rule.EntryName(entry), k.ValueName(id), why)
			sound = false
		}
	}
	return variables, sound
}

func (k *checker) findUnlisted(entry *spirv.EntryPoint) {
	if !slices.ContainsFunc(k.listable, func(id spirv.ID) bool { return k.listed[id] != entry }) {
		return // without reading the functions
	}
	var unlisted rule.IDs
	for _, id := range k.Variables().Reached(*entry) {
		if k.listed[id] != entry && k.mustList(k.Def(id)) {
			unlisted = append(unlisted, id)
		}
	}
	if len(unlisted) == 0 {
		return
	}
	first, shown := unlisted[0], slices.Clone(unlisted[:min(len(unlisted), rule.MaxListed+1)])
	k.Report(interfaceUnlisted, entry.Pos, shown.Shown()...).
		Say("%v uses the %v variable %v, but does not list it",
			rule.EntryName(entry), k.Def(first).StorageClass(), k.ValueName(first)).
		Note("add %v to its OpEntryPoint", shown)
}

// singular lists the storage classes in which an entry point has one variable at
// most. Those with a VUID are limited only by Vulkan.
var singular = [...]struct {
	class grammar.StorageClass
	vuid  string
}{
	{grammar.StorageClassTaskPayloadWorkgroupEXT, ""},
	{grammar.StorageClassPushConstant, "OpVariable-06673"},
	{grammar.StorageClassIncomingRayPayloadKHR, "IncomingRayPayloadKHR-04700"},
	{grammar.StorageClassHitAttributeKHR, "HitAttributeKHR-04702"},
	{grammar.StorageClassIncomingCallableDataKHR, "IncomingCallableDataKHR-04706"},
}

func (k *checker) findExcess(entry *spirv.EntryPoint, variables []spirv.Instruction) {
	for _, limit := range singular {
		pushed := limit.class == grammar.StorageClassPushConstant
		if limit.vuid != "" && !k.Env.IsVulkan() || pushed && k.Has(grammar.CapabilityPushConstantBanksNV) {
			continue
		}
		var found []spirv.ID
		for _, v := range variables {
			if v.StorageClass() == limit.class {
				found = append(found, v.Result())
			}
		}
		if pushed && !k.listsAll { // so only their use ties them to the entry point
			limit.vuid = "OpEntryPoint-06674"
			found = slices.DeleteFunc(k.Variables().Reached(*entry), func(id spirv.ID) bool {
				return k.Def(id).StorageClass() != limit.class
			})
		}
		if len(found) > 1 {
			k.Report(interfaceInvalid, entry.Pos, found[:2]...).
				Say("%v has more than one %v variable: %v and %v",
					rule.EntryName(entry), limit.class, k.ValueName(found[0]), k.ValueName(found[1])).
				VUID(rule.StandaloneVUID(limit.vuid))
		}
	}
}
