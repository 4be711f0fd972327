package rule

import "github.com/binspect/binspect/internal/finding"

// Topic is a heading in the list of rules.
type Topic uint8

// The topics, in the order in which they are listed.
const (
	Container Topic = iota
	Arrangement
	Functions
	Calls
	EntryPoints
	Branches
	Values
	Structure
	Sections
	Features
	Declarations
	Operands
	Decorations
	Layout
	Interfaces
	Memory
	Images
	Synchronization
	DebugInfo
	Limits
	DeadCode
	Hangs
	Unknown
	Lint
)

var titles = [...]string{
	Container: "The file", Arrangement: "Where instructions stand", Functions: "Functions", Calls: "Calls",
	EntryPoints: "Entry points", Branches: "Branches", Values: "Definitions and uses",
	Structure: "Structured control flow", Sections: "Sections",
	Features: "Capabilities, extensions and versions", Declarations: "Types and constants",
	Operands: "Operand and result types", Decorations: "Decorations", Layout: "Block layout",
	Interfaces: "Interfaces and built-ins", Memory: "Pointers and memory", Images: "Images",
	Synchronization: "Atomics, barriers and scopes", DebugInfo: "Debug information", Limits: "Limits",
	DeadCode: "Dead code", Hangs: "Hangs", Unknown: "What the grammar lacks",
	Lint: "Probably wrong (only under --lint)",
}

func (t Topic) String() string { return titles[t] }

var catalog finding.Catalog[Topic]

// Declare enters a rule in the list of all rules, as the initializer of its variable.
func Declare(topic Topic, r finding.Rule) *finding.Rule { return catalog.Add(topic, r) }

// All returns the rules that have been declared.
func All() []finding.Rule { return catalog.Rules() }
