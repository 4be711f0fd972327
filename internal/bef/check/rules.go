package check

import "github.com/binspect/binspect/internal/finding"

// A topic places a rule in the list of rules. Within a topic, rules are in the
// order of their files' names, and then of their declarations.
type topic int

// The topics go from the outside of the file inward, and end with the warnings.
const (
	aboutSections topic = iota
	aboutTables
	aboutIndex
	aboutBodies
	aboutReferences // from a kernel to its name and to functions
	aboutDefinitions
	aboutUses
	aboutTypes
	aboutAttributes
	aboutLocations
	aboutOptionalSections
	aboutCalls   // and what else kernels must agree on
	aboutExtras  // what the file holds and the program does not need
	aboutGuesses // what a stripped file only suggests
)

func (t topic) String() string {
	switch {
	case t <= aboutIndex:
		return "The file"
	case t <= aboutTypes:
		return "Functions and registers"
	case t <= aboutOptionalSections:
		return "Attributes and locations"
	case t == aboutCalls:
		return "Calls, ops and tensors"
	}
	return "Oddities"
}

// catalog holds every rule. Each is declared beside the code that checks it.
var catalog finding.Catalog[topic]

// Rules returns every rule, by topic.
func Rules() []finding.Rule { return catalog.Rules() }
