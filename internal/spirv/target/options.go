package target

import "flag"

// Options is all that bears on a verdict besides the module: the environment,
// the features of the device, and what is to be let through. The fields follow
// spirv-val's flags. Start from For.
type Options struct {
	Env Env

	RelaxBlockLayout            bool
	UniformBufferStandardLayout bool
	ScalarBlockLayout           bool
	WorkgroupScalarBlockLayout  bool
	SkipBlockLayout             bool

	AllowLocalSizeID          bool
	AllowOffsetTextureOperand bool
	AllowVulkan32BitBitwise   bool

	RelaxLogicalPointer    bool
	RelaxStructStore       bool
	BeforeHLSLLegalization bool // check takes it to imply RelaxLogicalPointer

	Limits Limits
}

// Limits are the universal limits of section 2.17 of the specification.
type Limits struct {
	StructMembers, StructDepth      uint
	LocalVariables, GlobalVariables uint
	SwitchBranches, FunctionArgs    uint
	NestingDepth                    uint
	AccessChainIndexes, IDBound     uint
}

// For returns the options of an environment with no flag given.
func For(env Env) Options {
	return Options{Env: env, Limits: Limits{
		StructMembers: 16383, StructDepth: 255,
		LocalVariables: 524287, GlobalVariables: 65535,
		SwitchBranches: 16383, FunctionArgs: 255,
		NestingDepth:       1023,
		AccessChainIndexes: 255, IDBound: 4194303,
	}}
}

// Flags returns flags that set the options, but for Env, under spirv-val's names.
func (o *Options) Flags() *flag.FlagSet {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	allow := func(option *bool, name, usage string) { set.BoolVar(option, name, *option, usage) }
	allow(&o.RelaxBlockLayout, "relax-block-layout", "the device has VK_KHR_relaxed_block_layout")
	allow(&o.UniformBufferStandardLayout, "uniform-buffer-standard-layout", "the device has uniformBufferStandardLayout")
	allow(&o.ScalarBlockLayout, "scalar-block-layout", "the device has scalarBlockLayout")
	allow(&o.WorkgroupScalarBlockLayout, "workgroup-scalar-block-layout", "the device has scalar layout for Workgroup")
	allow(&o.SkipBlockLayout, "skip-block-layout", "do not check the layout of blocks")
	allow(&o.AllowLocalSizeID, "allow-localsizeid", "the device has maintenance4, for LocalSizeId")
	allow(&o.AllowOffsetTextureOperand, "allow-offset-texture-operand", "the device has maintenance8, for Offset")
	allow(&o.AllowVulkan32BitBitwise, "allow-vulkan-32-bit-bitwise", "the device has maintenance9, for bit operations")
	allow(&o.RelaxLogicalPointer, "relax-logical-pointer", "allow variables that hold pointers, and returning one")
	allow(&o.RelaxStructStore, "relax-struct-store", "allow a store between structs of the same layout")
	allow(&o.BeforeHLSLLegalization, "before-hlsl-legalization", "allow what legalizing HLSL will remove")

	limit := func(most *uint, name, what string) { set.UintVar(most, name, *most, "allow `N` "+what) }
	limit(&o.Limits.StructMembers, "max-struct-members", "members in a struct")
	limit(&o.Limits.StructDepth, "max-struct-depth", "levels of nested structs")
	limit(&o.Limits.LocalVariables, "max-local-variables", "local variables")
	limit(&o.Limits.GlobalVariables, "max-global-variables", "global variables")
	limit(&o.Limits.SwitchBranches, "max-switch-branches", "cases in a switch")
	limit(&o.Limits.FunctionArgs, "max-function-args", "parameters of a function")
	limit(&o.Limits.NestingDepth, "max-control-flow-nesting-depth", "levels of nested constructs")
	limit(&o.Limits.AccessChainIndexes, "max-access-chain-indexes", "indexes in an access chain")
	limit(&o.Limits.IDBound, "max-id-bound", "as the id bound")
	return set
}
