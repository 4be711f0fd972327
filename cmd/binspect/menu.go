package main

import "github.com/spf13/cobra"

// The questions under which help lists the commands.
var (
	whatIsIt       = &cobra.Group{ID: "identity", Title: "What is this file?"}
	whatIsWrong    = &cobra.Group{ID: "faults", Title: "What is wrong with it?"}
	whatItComputes = &cobra.Group{ID: "code", Title: "What does it compute?"}
	whatRunsWhen   = &cobra.Group{ID: "flow", Title: "What runs when?"}
	whatItNeeds    = &cobra.Group{ID: "needs", Title: "What does it need to run?"}
	whatItCosts    = &cobra.Group{ID: "cost", Title: "Where do the bytes and the work go?"}
	whichFiles     = &cobra.Group{ID: "files", Title: "What changed, and which files use this?"}
	howToCut       = &cobra.Group{ID: "edits", Title: "Can I have a smaller or different module?"}

	questions = []*cobra.Group{
		whatIsIt, whatIsWrong, whatItComputes, whatRunsWhen, whatItNeeds, whatItCosts, whichFiles, howToCut,
	}
)

// addCommands adds every command, in the order of the help.
func (a *app) addCommands(root *cobra.Command) {
	add(root, whatIsIt, a.infoCommand(), a.exploreCommand(), a.hexCommand(), a.scanCommand())
	add(root, whatIsWrong, a.checkCommand())
	add(root, whatItCosts, a.sizeCommand())
	add(root, whichFiles, a.diffCommand(), a.findCommand())

	spirv := spirvCommand()
	add(spirv, whatItComputes, a.spirvCodeCommand(), a.spirvDisCommand(), a.spirvIDCommand())
	add(spirv, whatRunsWhen, a.spirvCFGCommand(), a.spirvBlockCommand(), a.spirvDomCommand(), a.spirvCallsCommand())
	add(spirv, whatItNeeds, a.spirvReflectCommand(), a.spirvPipelineCommand())
	add(spirv, whatItCosts, a.spirvCostCommand(), a.spirvFunctionsCommand())
	add(spirv, howToCut, a.spirvReduceCommand(), a.spirvExtractCommand(), a.spirvRewriteCommand())

	bef := befCommand()
	add(bef, whatItComputes, a.befNodesCommand(), a.befDumpCommand(), a.befDisCommand(), a.befAttrsCommand())
	add(bef, whatRunsWhen, a.befFlowCommand())
	add(bef, whatItNeeds, a.befKernelsCommand())
	add(bef, whatItCosts, a.befFunctionsCommand())

	root.AddCommand(spirv, bef, a.schemaCommand())
}

func add(parent *cobra.Command, question *cobra.Group, commands ...*cobra.Command) {
	parent.AddGroup(question)
	for _, cmd := range commands {
		cmd.GroupID = question.ID
		parent.AddCommand(cmd)
	}
}

func spirvCommand() *cobra.Command {
	return group(command{
		use:   "spirv",
		short: "Read, reflect, measure and cut down SPIR-V modules",
		long: `Commands for SPIR-V shaders and OpenCL kernels, valid or not: what a module
computes, how its control flows, what it needs from the pipeline and what it
costs; and ways to cut it down.`,
		example: `  binspect spirv code shader.spv
  binspect spirv reflect shader.spv
  binspect spirv cfg shader.spv -f main -o main.svg
  binspect spirv cost shaders/ --sort max_live --top 10`,
		seeAlso: []string{"check", "explore", "size", "diff"},
	})
}

func befCommand() *cobra.Command {
	return group(command{
		use:   "bef",
		short: "Read TFRT programs, and TensorFlow models compiled to BEF",
		long: `Commands for BEF, the format in which TFRT stores a program, stripped or not:
its kernels and dataflow, the TensorFlow graph and the weights in it, and what
a runtime must provide to load it.`,
		example: `  binspect bef nodes model.bef
  binspect bef dump model.bef -f serving_default
  binspect bef attrs model.bef --extract weights/
  binspect bef dis model.bef > model.mlir`,
		seeAlso: []string{"check", "explore", "size", "diff"},
	})
}
