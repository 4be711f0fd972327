package resource

import (
	"cmp"
	"math"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// SpecConstant is a constant that the application can set.
type SpecConstant struct {
	ID      spirv.ID   `json:"id"`
	SpecID  uint32     `json:"spec_id"`
	Name    Name       `json:"name"`
	Type    string     `json:"type"`
	Size    uint64     `json:"size" doc:"In bytes, as VkSpecializationMapEntry takes it."`
	Default doc.Scalar `json:"default" doc:"A string for a 64-bit integer, and for inf, -inf and nan."`
	Value   doc.Scalar `json:"value" doc:"The default, unless --spec sets it."`
	Set     bool       `json:"set" doc:"--spec sets it."`
}

var spareSpecConstants spare.Pool[SpecConstant]

func (r *reflector) specConstants() []SpecConstant {
	all := spareSpecConstants.Make(r.m.Loans, len(r.constants.Parameters))
	for i, p := range r.constants.Parameters {
		t := p.Default.Type
		all[i] = SpecConstant{
			p.ID, p.SpecID, r.name(p.ID), cmp.Or(t.BasicName(), TypeUnknown), r.layout.Extent(t.ID),
			scalarOf(p.Default), scalarOf(p.Value), p.Set,
		}
	}
	return all
}

// scalarOf quotes what a JSON number cannot hold.
func scalarOf(v specialize.Value) doc.Scalar {
	f, isFloat := v.Float()
	isBare := v.Type.IsBool() || v.Type.IsInt() && v.Type.Width() <= 32 || isFloat && !math.IsNaN(f) && !math.IsInf(f, 0)
	return doc.Scalar{Text: v.String(), Bare: v.Known && isBare}
}
