package history

// UnknownCondition is the text of a parameter's When if earlier trials have or lack it, and nobody can tell why.
// A result is then taken with or without the parameter, and every suggestion has it.
const UnknownCondition = "an unknown condition holds"
