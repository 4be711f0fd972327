package spirv

import (
	"slices"
	"strconv"
	"strings"
)

// numbering is one way in which a compiler may have numbered a stretch of text.
type numbering struct {
	file  string
	shift uint32 // from a line's place in the text to its number; it may wrap
}

// maxNumberings bounds the ways that are followed at once, and so the time for a line.
const maxNumberings = 8

// numberer follows the directives that decide the numbers of lines. It knows no
// macros, so after a #line that only some condition enables it keeps both
// numberings. The compiler's own is always among those kept.
type numberer struct {
	current    []numbering // none in text that is skipped
	conditions []condition
	place      uint32 // of the line in hand, from 1
	// countsDirective says that #line numbers itself and not the next line, as
	// it does in desktop GLSL before 3.30.
	countsDirective bool
	inComment       bool
	continued       bool // the last line was of a directive, and ended in a backslash
	lost            bool // the numbers can no longer be told
}

// condition is an open #if.
type condition struct {
	untaken []numbering // for the next branch; none once a branch is certain
	ended   []numbering // at the ends of the earlier branches
}

// read takes the next line, and reports whether it holds code.
func (n *numberer) read(line string) bool {
	n.place++
	code := strings.TrimSpace(n.withoutComments(line))
	wasContinued := n.continued
	rest, isDirective := strings.CutPrefix(code, "#")
	n.continued = (isDirective || wasContinued) && strings.HasSuffix(code, `\`)
	if isDirective && !wasContinued {
		rest = strings.TrimSpace(rest)
		argument := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz")
		n.directive(rest[:len(rest)-len(argument)], strings.TrimSpace(argument))
	}
	return code != "" && !isDirective && !wasContinued
}

func (n *numberer) withoutComments(line string) string {
	if !n.inComment && !strings.Contains(line, "/") {
		return line
	}
	var code []byte
	inString := false
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case n.inComment:
			if strings.HasPrefix(rest, "*/") {
				n.inComment, i = false, i+1
			}
		case !inString && strings.HasPrefix(rest, "//"):
			return string(code)
		case !inString && strings.HasPrefix(rest, "/*"):
			n.inComment, i, code = true, i+1, append(code, ' ')
		default:
			inString, code = inString != (line[i] == '"'), append(code, line[i])
		}
	}
	return string(code)
}

func (n *numberer) directive(name, argument string) {
	switch name {
	case "line":
		n.renumber(argument)
	case "if", "ifdef", "ifndef":
		n.conditions = append(n.conditions, condition{untaken: n.current})
		n.current = nil
		n.branch(argument)
	case "elif":
		n.branch(argument)
	case "else":
		n.branch("1")
	case "endif":
		if last := len(n.conditions) - 1; last >= 0 {
			c := n.conditions[last]
			n.current, n.conditions = n.union(c.ended, c.untaken, n.current), n.conditions[:last]
		}
	}
}

// branch starts the next branch of the innermost #if. Only a number is certain.
func (n *numberer) branch(test string) {
	if len(n.conditions) == 0 {
		return
	}
	c := &n.conditions[len(n.conditions)-1]
	c.ended, n.current = n.union(c.ended, n.current), c.untaken
	switch value, err := strconv.Atoi(strings.Trim(test, "() \t")); {
	case err != nil:
	case value == 0:
		n.current = nil
	default:
		c.untaken = nil
	}
}

// renumber reads what follows #line: a number, and then perhaps a file's name or
// the number of a source string, which modules do not record.
func (n *numberer) renumber(argument string) {
	if len(n.current) == 0 {
		return
	}
	rest := strings.TrimLeft(argument, "0123456789")
	number, err := strconv.ParseUint(argument[:len(argument)-len(rest)], 10, 32)
	quoted := strings.Split(rest, `"`)
	isExpression := err != nil || strings.Trim(quoted[0], "0123456789 \t") != ""
	n.lost = n.lost || isExpression
	shift := uint32(number) - n.place
	if !n.countsDirective {
		shift--
	}
	renumbered := slices.Clone(n.current)
	for i := range renumbered {
		renumbered[i].shift = shift
		if len(quoted) >= 3 {
			renumbered[i].file = quoted[1][:min(len(quoted[1]), maxFileName)]
		}
	}
	n.current = n.union(renumbered)
}

func (n *numberer) union(lists ...[]numbering) []numbering {
	var all []numbering
	for _, one := range slices.Concat(lists...) {
		if !slices.Contains(all, one) {
			all = append(all, one)
		}
	}
	n.lost = n.lost || len(all) > maxNumberings
	return all[:min(len(all), maxNumberings)]
}
