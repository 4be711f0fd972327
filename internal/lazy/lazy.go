// Package lazy holds values that are computed when they are first needed.
package lazy

import "sync"

// Value is computed once, whichever goroutine asks first. Unlike the function
// that sync.OnceValue returns, its zero value is ready for use, so a struct can
// hold many and allocate nothing for those that are never asked for.
type Value[T any] struct {
	once  sync.Once
	value T
}

// Get returns the value, which the first call computes.
func (v *Value[T]) Get(compute func() T) T {
	v.once.Do(func() { v.value = compute() })
	return v.value
}
