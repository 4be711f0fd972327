package bef

import "strings"

// A Form is the attributes that a known kernel reads, in the order that they are stored.
type Form struct {
	Attributes []Parameter
	Older      bool // only earlier versions of TFRT or TensorFlow wrote it
}

// A Parameter is an attribute that a kernel expects.
type Parameter struct {
	Name string
	Type ValueType
}

// accepts allows for the empty list, which has one type whatever it is a list of.
func (p Parameter) accepts(v Value) bool {
	return v.Type == p.Type || p.isList() && v.Type == TypeEmptyList && v.Len() == 0
}

func (p Parameter) isList() bool { return p.Type == TypeAggregate || p.Type.Kind() == KindArray }

func form(attributes ...Parameter) []Form { return []Form{{Attributes: attributes}} }

func withOlder(forms []Form, attributes ...Parameter) []Form {
	return append(forms, Form{Attributes: attributes, Older: true})
}

// formsOf returns the forms of a kernel of TFRT or TensorFlow, as their op
// definitions and kernel signatures give them. It is nil for any other name.
func formsOf(kernel string) []Form {
	const i32, i64, integers = ValueType(I32), ValueType(I64), TypeArray + ValueType(I64)
	var (
		device    = Parameter{"device", TypeString}
		index     = Parameter{"index", i64}
		indices   = Parameter{"indices", integers}
		nodeDef   = Parameter{"node_def", TypeString}
		numArgs   = Parameter{"num_args", i64}
		opAttrs   = Parameter{"op_attrs", TypeAggregate}
		funcAttrs = Parameter{"op_func_attrs", TypeAggregate}
		opKey     = Parameter{"op_key", i64}
		opName    = Parameter{"op_name", TypeString}
	)
	switch kernel {
	case "tfrt.call", "tfrt.cond", "tfrt.if", "tfrt.case", "tfrt.once", "tfrt.repeat.i32", "tfrt.parallel_for.i32",
		"tfrt.parallel_call.i32", "corert.make_composite_op", "corert.cond", "corert.while":
		return form()
	case "tfrt.while":
		return withOlder(form(Parameter{"parallel_iterations", i64}))
	case "tfrt.constant.complex64":
		return form(Parameter{"imaginary", ValueType(F32)}, Parameter{"real", ValueType(F32)})
	case "tfrt.constant.complex128":
		return form(Parameter{"imaginary", ValueType(F64)}, Parameter{"real", ValueType(F64)})
	case "tfrt.get_device":
		return form(Parameter{"device_name", TypeString})

	case "corert.const_dense_tensor", "tfrt_fallback_async.const_dense_tensor":
		return form(Parameter{"value", TypeDense})
	case "corert.const_string_tensor", "tfrt_fallback_async.const_string_tensor":
		return form(Parameter{"shape", integers}, Parameter{"value", TypeAggregate})
	case "corert.executeop", "corert.executeop.seq":
		return form(opAttrs, funcAttrs, opName)
	case "corert.execute_crt_op":
		return form(opAttrs, funcAttrs)
	case "corert.get_op_handler", "corert.register_op_handler":
		return form(Parameter{"op_handler_name", TypeString})
	case "corert.create_logging_op_handler":
		return form(Parameter{"sync_log_results", ValueType(I1)})
	case "corert.create_runtime_fallback_op_handler":
		return form(Parameter{"tf_device_name", TypeString})

	case "tfrt_fallback_async.createop":
		return form(device, numArgs, opAttrs, funcAttrs, opKey, opName)
	case "tfrt_fallback_async.executeop", "tfrt_fallback_async.executeop.seq",
		"tfrt_fallback_async.executeop.allocator", "tfrt_fallback_async.executeop.seq.allocator":
		return form(device, opAttrs, funcAttrs, opKey, opName)
	case "tfrt_fallback_async.batch_function":
		return withOlder(form(device, opAttrs), opAttrs)
	case "tfrt_fallback_async.set_resource":
		return form(device, index)
	case "tfrt_fallback_async.get_resource":
		return form(device, indices)
	case "tfrt_fallback_async.const_tensor_proto":
		return form(Parameter{"serialized_tensor_proto", TypeString})
	case "tfrt_fallback_async.corert_tensorhandle_to_fallback_tensor",
		"tfrt_fallback_async.fallback_tensor_to_corert_tensorhandle":
		return form(device)

	case "tfrt_fallback_sync.createop":
		return withOlder(form(nodeDef, Parameter{"op_key", i32}), numArgs, opAttrs, opKey, opName)
	case "tfrt_fallback_sync.executeop":
		return withOlder(form(nodeDef, Parameter{"op_key", i32}), opAttrs, opName)
	case "tfrt_fallback_sync.set_resource", "tfrt_fallback_sync.set_resource_dht",
		"tfrt_fallback_sync.set_sparse_matrix_resource":
		return form(index)
	case "tfrt_fallback_sync.get_resource", "tfrt_fallback_sync.get_resource_dht",
		"tfrt_fallback_sync.get_sparse_matrix_resource":
		return form(indices)
	}
	return typedFormsOf(kernel)
}

// typedFormsOf is formsOf for the families whose names end in the type of their value.
func typedFormsOf(kernel string) []Form {
	dot := strings.LastIndexByte(kernel, '.')
	t := typeNamed(kernel[dot+1:])
	if dot < 0 || t == TypeNone {
		return nil
	}
	key, isScalar := Parameter{"key", TypeString}, t.Kind() == KindScalar
	switch family := kernel[:dot]; {
	case isScalar && (family == "tfrt.constant" || family == "tfrt.constant_s"):
		return form(Parameter{"value", t})
	case isScalar && family == "corert.create_dense_tensor":
		return form(Parameter{"shape", TypeArray + ValueType(I64)}, Parameter{"value", TypeArray + t})
	case isScalar && family == "corert.op_attrs_set_array":
		return form(key, Parameter{"value", TypeArray + t})
	case family == "corert.op_attrs_set":
		return form(key, Parameter{"value", t})
	}
	return nil
}

// typeNamed reads the last part of a kernel's name. A complex number is stored as its parts.
func typeNamed(suffix string) ValueType {
	switch suffix {
	case "bool":
		return ValueType(I1)
	case "complex64":
		return ValueType(F32)
	case "complex128":
		return ValueType(F64)
	case "str":
		return TypeString
	case "dtype":
		return TypeType
	case "shape":
		return TypeShape
	case "dense":
		return TypeDense
	case "aggregate":
		return TypeAggregate
	}
	for t := UI8; t <= BF16; t++ {
		if t.isScalar() && t.String() == suffix {
			return ValueType(t)
		}
	}
	return TypeNone
}

// ReferenceNames returns the attributes in which a known kernel holds its
// functions. No file stores these names.
func ReferenceNames(kernel string) []string {
	switch kernel {
	case "tfrt.call", "tfrt.parallel_call.i32":
		return []string{"callee"}
	case "tfrt.while":
		return []string{"body_fn"}
	case "tfrt.cond", "corert.cond":
		return []string{"a_true_fn", "b_false_fn"}
	case "tfrt.once":
		return []string{"function"}
	case "corert.while":
		return []string{"a_cond_fn", "b_body_fn"}
	case "corert.make_composite_op":
		return []string{"fn"}
	case "tfrt_fallback_async.batch_function":
		return []string{"f"}
	}
	return nil
}
