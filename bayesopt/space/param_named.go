package space

// Parameters may have types of the caller's own, such as `type Act string`. Those exist only at the edge: whatever
// comes in is made plain, and Of converts it back. So their methods never decide how a value is stored or shown.

// FloatOf is Float for a type of the caller's own.
func FloatOf[T ~float64](name string, low, high T) Typed[T] {
	return Typed[T](Float(name, float64(low), float64(high)))
}

// LogFloatOf is LogFloat for a type of the caller's own.
func LogFloatOf[T ~float64](name string, low, high T) Typed[T] {
	return Typed[T](LogFloat(name, float64(low), float64(high)))
}

// IntOf is Int for a type of the caller's own, or a [time.Duration]. That counts nanoseconds, up to 104 days.
func IntOf[T ~int | ~int64](name string, low, high T) Typed[T] {
	return Typed[T]{spec: Spec{Name: name, Kind: IntKind, Min: float64(low), Max: float64(high)}}
}

// LogIntOf is LogInt for a type of the caller's own, or a [time.Duration].
func LogIntOf[T ~int | ~int64](name string, low, high T) Typed[T] {
	p := IntOf(name, low, high)
	p.spec.Log = true
	return p
}

// BoolOf is Bool for a type of the caller's own.
func BoolOf[T ~bool](name string) Typed[T] { return Typed[T](Bool(name)) }
