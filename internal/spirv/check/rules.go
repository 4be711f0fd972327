package check

import "github.com/binspect/binspect/internal/finding"

// Rules returns every rule, grouped by topic.
func Rules() []finding.Rule {
	return []finding.Rule{
		// The container.
		badHeader, versionNotAllowed, truncated, trailingBytes, wordCount, idBound, idRedefined,
		memoryModelMissing,
		// Layout.
		functionNested, functionUnterminated, outsideFunction, parameterMisplaced, blockUnterminated,
		outsideBlock, declarationOrder, declarationNotImported, definitionImported, variableMisplaced,
		phiMisplaced, mergeMisplaced,
		// Functions and calls.
		functionType, functionResultType, functionIDMisuse, parameterExcess, parameterType, parameterLimit,
		callNotFunction, callResultType, callArgumentCount, callArgumentType, callPointerResult,
		callPointerStorage, callPointerSource, perElementCallback, lifetimeOperand, returnWithoutValue,
		returnNotValue, returnType, returnPointer,
		// Entry points.
		entryPointMissing, entryPointNotFunction, entryPointCalled, entryPointRecursion, executionModel,
		executionMode,
		// Branches.
		targetNotLabel, blockUndefined, entryBlockTargeted, branchWeights, branchConditionType,
		branchSameLabels, switchSelectorType, switchLimit, mergeReused, loopMergeIsHeader,
		loopMergeIsContinue, loopControl, blockOrder,
		// Values.
		idUndefined, idForeignFunction, useNotDominated, phiOperandPairs, phiResultType, phiValueType,
		phiParentCount, phiParentInvalid, phiParentRepeated, phiValueNotDominated,
		// Structured control flow.
		nestingLimit, backEdgeTarget, backEdgeCount, mergeNotDominated, selectionMergeIsHeader,
		continueWithoutBackEdge, backEdgeNotDominated, continueNotPostDominated, constructBadExit,
		constructBadEntry, nestedMergeEscapes, continueBadEntry, caseNotDominated, caseBadExit,
		caseFallthroughMultiple, caseFallthroughShared, caseFallthroughOrder, switchUnstructured,
		selectionUnstructured, reconvergenceSameLabels, reconvergenceJoin,
		// Warnings.
		deadBlock, deadFunction, infiniteLoop, unknownOpcode, unknownOperand,
	}
}
