package space

// ParseForeign is Parse for a value from another study, whose parameter of this name may differ. A label may be one
// that is no choice here, and a number need not be whole. It is nil for a value that has no place on the axis.
func (s Spec) ParseForeign(text string) any {
	if value, err := s.Parse(text); err == nil {
		return value
	}
	if s.Kind == ChoiceKind && !s.Ordered {
		return text
	}
	v, isNumber := Number(s.plain(text))
	if s.Unit == "" {
		v, isNumber = parseDecimal(text)
	}
	if isNumber && s.Numeric() && (v > 0 || !s.Log) {
		return v
	}
	return nil
}
