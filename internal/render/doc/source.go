package doc

// Source is a line of a source file.
type Source struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Source appends a source line, as in "glow.frag:7".
func (t *Text) Source(s Source) *Text {
	return t.Add(Dim, s.File).Add(Dim, ":").Int(Dim, s.Line)
}
