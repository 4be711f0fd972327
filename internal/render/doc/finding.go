package doc

// Severity says whether a finding makes a file invalid.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Rule is one thing that can be wrong with a file. The list of rules, their
// explanations and the manual's page are all made from these values.
type Rule struct {
	Name        string   `json:"name" doc:"The name that findings and --ignore use."`
	Severity    Severity `json:"severity" doc:"error or warning."`
	Summary     string   `json:"summary" doc:"What breaks the rule, in one sentence."`
	Explanation string   `json:"explanation" doc:"Why it matters, and what to do."`
}

// Finding is one place where a file breaks a rule.
type Finding struct {
	Rule         string        `json:"rule" doc:"The name of the rule."`
	Severity     Severity      `json:"severity" doc:"error or warning."`
	Message      string        `json:"message" doc:"What is wrong, in one line."`
	Offset       int           `json:"offset" doc:"The file offset of the faulty record."`
	Function     Maybe[uint32] `json:"function" doc:"The SPIR-V id or BEF index of the function."`
	FunctionName Maybe[string] `json:"function_name"`
	IDs          []uint32      `json:"ids" doc:"The SPIR-V ids or BEF registers involved."`
	Source       Maybe[Source] `json:"source" doc:"The source line, if the file records one."`
	Notes        []string      `json:"notes" doc:"The surroundings, and what would be legal instead."`
}

// Source is a line of a source file.
type Source struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Source appends a source line, as in "glow.frag:7".
func (t *Text) Source(s Source) *Text {
	return t.Add(Dim, s.File).Add(Dim, ":").Int(Dim, s.Line)
}
