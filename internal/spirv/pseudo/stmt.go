package pseudo

import "github.com/binspect/binspect/internal/spirv"

// Function is the tree of one function.
type Function struct {
	*spirv.Function
	Body []*Stmt
}

// Stmt is a statement. There is one for nearly every instruction of a function, so it is kept small.
type Stmt struct {
	// Type makes an Assign declare its target.
	Type          string
	Target, Value *Expr
	// Text is the operator of an Assign, as in "+" for "+=", or the words of a Comment.
	Text string
	*Parts

	At    []spirv.Pos // the instructions that it stands for, less those of the statements in it
	Block spirv.ID    // where it comes from; for an If, a Switch or a loop, the header
	Label spirv.ID
	Kind  StmtKind

	folded    bool  // it has become part of a later statement
	continued bool  // some Continue belongs to this Loop
	wasSwitch bool  // a DoWhile that runs once
	list      int32 // tells the lists of statements apart
	depth     int32
	parent    *Stmt
	declares  *value // the last that is declared just before it
}

// Parts is what an If, a Switch, a Case or a loop holds.
type Parts struct {
	Body, Else []*Stmt // a Loop's Else is its step, which runs after the body and after a continue
	Init       *Stmt   // of a Loop
	Labels     []*Expr // of a Case; nil stands for default
}

// noParts serves all other statements, and is never written.
var noParts Parts

func (s *Stmt) nests() bool { return If <= s.Kind && s.Kind <= DoWhile }

// StmtKind is the form of a statement.
type StmtKind uint8

// The kinds of statement.
const (
	Declare  StmtKind = iota // Type Target;
	Assign                   // Target Text= Value;
	Evaluate                 // Value;
	If                       // if (Value) Body else Else
	Switch                   // switch (Value) Body, which holds Cases
	Case                     // case Labels: Body
	Loop                     // for (Init; Value; Else) Body, where Value may be nil
	DoWhile                  // do Body while (Value);
	Break
	Continue
	Goto   // goto Label;
	Label  // Label:
	Return // return Value; where Value may be nil
	Stop   // Value; which does not come back, as in "discard;"
	Comment
)

// leaves reports whether control never comes out at the end of some statements.
func leaves(list []*Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch list[len(list)-1].Kind {
	case Break, Continue, Goto, Return, Stop:
		return true
	}
	return false
}
