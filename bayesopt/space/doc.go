// Package space describes the settings that a study may try, and finds those that its rules allow.
//
// # The three forms of a setting
//
// A setting has one form for people and programs, one for the search, and one for models:
//
//	Point        {"lr": 0.001, "optimizer": "adam"}   a value for each active parameter
//	  ↕ Encoding
//	coordinates  [0.5, 0.75, NaN]                     a number from 0 to 1 for each parameter; NaN if inactive
//	  ↓ Embedding
//	inputs       [0, 0.25, 0]                         as many numbers as a model needs
//
// A parameter is declared as a [Typed], and stored as a [Spec]. Its [Axis] maps its values to a coordinate, and so
// hides steps, logarithms and choices from the search. An [Encoding] holds the axes and the rules of a space.
// Coordinates are named u throughout. An [Embedding] maps them to a model's inputs, which are named x.
//
// # Rules
//
// A [Rule] either forbids settings or, as the condition of a parameter, tells where that is active. A [Region] is
// the unit cube of coordinates, less what the rules forbid. [Finder.Untried] finds new settings in it, and goes from
// the cheapest method to the dearest:
//
//  1. Where a [Survey] has found that the allowed settings are few, it takes them from a list.
//  2. It draws at random, and rejects what is forbidden.
//  3. A [Walker] repairs forbidden draws, and makes random walks from allowed settings.
//  4. It enumerates a finite space. This is how it knows that every setting has been tried.
//
// A Go function can only say yes or no to one setting. A rule from [ParseRule] is data, and gives the search
// [Guides]: which parameters it reads, how far a setting is from keeping it, and whether it excludes a whole box of
// settings. A repair descends on that distance, and an enumeration skips those boxes.
//
// The linear part of such rules is a system (system.go, row.go, variable.go), which a [Solver] solves. [Region.Draw]
// then draws from what it allows, and [Region.Project] goes to the nearest setting there. So the methods above are
// left with the other rules. [Encoding.Contradiction] names the rules of a system that has no solution.
package space
