package pseudo

import "slices"

// tidy gives the statements their last form, once all jumps are known.
func (b *Builder) tidy(list []*Stmt) []*Stmt {
	kept := list[:0]
	for _, s := range list {
		if s.Kind == Label && !b.labeled[s.Label] {
			continue
		}
		if s.Kind == Assign && s.Target == nil {
			s.Target = b.nameOf(b.valueOf(s.Label))
		}
		if s.nests() {
			s.Body, s.Else = b.tidy(s.Body), b.tidy(s.Else)
		}
		if s.Kind == Switch {
			shapeSwitch(s)
		}
		if s.Kind == Loop {
			b.shapeLoop(s)
			if n := len(kept); n > 0 && startsLoop(kept[n-1], s) {
				s.Init, kept = kept[n-1], kept[:n-1]
			}
		}
		kept = append(kept, s)
	}
	return kept
}

// shapeSwitch makes "do ... while (false)" of the switch in which optimizers wrap an inlined function.
func shapeSwitch(s *Stmt) {
	if len(s.Body) != 1 || !slices.Contains(s.Body[0].Labels, nil) || s.Value.Kind != Integer || continues(s.Body) {
		return
	}
	s.Kind, s.Value, s.Body, s.wasSwitch = DoWhile, falseExpr, s.Body[0].Body, true
	if n := len(s.Body); n > 0 && s.Body[n-1].Kind == Break {
		s.Body = s.Body[:n-1]
	}
}

// continues reports whether some statements continue a loop that is around them.
func continues(list []*Stmt) bool {
	return slices.ContainsFunc(list, func(s *Stmt) bool {
		return s.Kind == Continue || s.Kind != Loop && s.Kind != DoWhile && (continues(s.Body) || continues(s.Else))
	})
}

// isBreakIf reports whether a statement is "if (...) break;".
func isBreakIf(s *Stmt) bool {
	return s.Kind == If && len(s.Else) == 0 && len(s.Body) == 1 && s.Body[0].Kind == Break
}

// shapeLoop moves a test and a step to where C has them.
func (b *Builder) shapeLoop(s *Stmt) {
	takeTest := func(test *Stmt) {
		s.Value, s.At = b.not(test.Value), slices.Concat(s.At, test.At, test.Body[0].At)
	}
	if !s.continued { // nothing skips the end of the body, so the step is just more of it
		s.Body, s.Else = append(slices.Clip(s.Body), s.Else...), nil
	}
	if len(s.Body) > 0 && isBreakIf(s.Body[0]) {
		takeTest(s.Body[0])
		s.Body = s.Body[1:]
	}
	n := len(s.Body)
	switch {
	case s.Value == nil && len(s.Else) == 1 && isBreakIf(s.Else[0]):
		takeTest(s.Else[0])
		s.Kind, s.Else = DoWhile, nil
	case s.continued || n == 0:
	case s.Value == nil && isBreakIf(s.Body[n-1]):
		takeTest(s.Body[n-1])
		s.Kind, s.Body = DoWhile, s.Body[:n-1]
	case isCount(s.Body[n-1], s.Value):
		s.Body, s.Else = s.Body[:n-1], s.Body[n-1:]
	}
}

// isCount reports whether a statement steps a name that a loop's test depends on, or by a constant.
func isCount(s *Stmt, test *Expr) bool {
	return s.Kind == Assign && s.Text != "" && s.Target.Kind == Name && s.Value.width <= maxRepeated/2 &&
		(test.mentions(s.Target) || test == nil && s.Value.Kind == Integer)
}

// hasShortStep reports whether a loop's step fits in the brackets of a for.
func hasShortStep(loop *Stmt) bool {
	var width int32
	for _, s := range loop.Else {
		if s.Kind != Assign && s.Kind != Evaluate || s.Type != "" {
			return false
		}
		width += s.Value.width + 8
	}
	return width <= maxRepeated
}

func startsLoop(s, loop *Stmt) bool {
	return s.Kind == Assign && s.Text == "" && s.Target.Kind == Name && s.Value.width <= maxRepeated &&
		hasShortStep(loop) && slices.ContainsFunc(loop.Else, func(step *Stmt) bool { return step.Target == s.Target })
}

// declare declares each name as late and as deep as its mentions allow.
func (b *Builder) declare(body []*Stmt) []*Stmt {
	b.scopes = b.scopes[:0]
	b.findHomes(body, nil)
	var first []*Stmt
	for i := range b.values {
		v := &b.values[i]
		if v.home == nil && v.variable == 0 || v.variable == 0 && v.block == none {
			continue
		}
		s := v.home
		if s != nil && s.Init != nil && !v.spread {
			s = s.Init
		}
		assigns := s != nil && s.Kind == Assign && s.Target == v.name && s.Text == "" && !s.Value.mentions(v.name)
		// A variable may carry its value from one round of a loop to the next, or be reached through a pointer.
		mayCarry := v.variable != 0 && (len(b.labeled) > 0 || v.escapes && !b.m.IsShader())
		switch {
		case assigns && (!mayCarry || s.depth == 0):
			s.Type = b.Name(b.typeOf(v))
		case v.home == nil:
			first = append(first, b.declaration(v))
		default:
			s = v.home
			for s.parent != nil && (v.variable != 0 || s.Kind == Case) {
				s = s.parent
			}
			v.before, s.declares = s.declares, v
		}
	}
	return append(first, b.withDeclarations(body)...)
}

func (b *Builder) declaration(v *value) *Stmt {
	b.block = v.block
	if v.variable != 0 && b.m.Def(v.id).Initializer() == 0 {
		b.at = append(b.at, b.m.DefPos(v.id))
	}
	return b.make(Stmt{Kind: Declare, Type: b.Name(b.typeOf(v)), Target: b.nameOf(v)})
}

func (b *Builder) findHomes(list []*Stmt, parent *Stmt) {
	b.scopeCount++
	b.scopes = append(b.scopes, b.scopeCount)
	depth := int32(len(b.scopes) - 1)
	for _, s := range list {
		s.parent, s.depth, s.list = parent, depth, b.scopes[depth]
		mention := func(name *Expr) { b.mention(name, s) }
		inHeader := []*Stmt{s.Init, s}
		shortStep := s.Kind == Loop && hasShortStep(s)
		if shortStep {
			inHeader = append(inHeader, s.Else...)
		}
		for _, part := range inHeader {
			if part != nil {
				part.depth = depth
				part.Target.eachName(mention)
				part.Value.eachName(mention)
			}
		}
		if len(s.Body) > 0 {
			b.findHomes(s.Body, s)
		}
		if len(s.Else) > 0 && !shortStep {
			b.findHomes(s.Else, s)
		}
	}
	b.scopes = b.scopes[:depth]
}

func (b *Builder) mention(name *Expr, s *Stmt) {
	v := b.valueOf(name.ID)
	if v == nil {
		return
	}
	if v.home == nil {
		v.home = s
	}
	for int(v.home.depth) >= len(b.scopes) || b.scopes[v.home.depth] != v.home.list {
		v.home = v.home.parent
	}
	for !v.spread && s.depth > v.home.depth {
		s = s.parent
	}
	v.spread = v.spread || s != v.home
}

func (b *Builder) withDeclarations(list []*Stmt) []*Stmt {
	if len(list) == 0 {
		return nil
	}
	start := len(b.out)
	for _, s := range list {
		first := len(b.out)
		for v := s.declares; v != nil; v = v.before {
			b.out = append(b.out, b.declaration(v))
		}
		slices.Reverse(b.out[first:])
		if s.nests() {
			s.Body, s.Else = b.withDeclarations(s.Body), b.withDeclarations(s.Else)
		}
		b.out = append(b.out, s)
	}
	return b.closeList(start)
}
