// Package model fits Gaussian processes to a study's trials, for the search and for the analysis.
//
// From trials to a [Model], by file:
//
//	problem, inputs      the trials, and a model's inputs at their settings
//	window, subsample    which trials a model sees
//	data, outliers       one outcome of those trials; censored, its values that are only lower bounds
//	warp                 the scale on which an outcome is modelled
//	spec, rough, cost    model specifications: a warp, a kernel, and the priors of its hyperparameters
//	kernel, prior, tie   that kernel's terms, their priors and their shared lengths
//	relevance            the descriptors that count
//	model, warmstart     the fit of one specification
//	selection            the choice among specifications, by their evidence
//	match                the loss of a measurement that is to come near a value
//	source, trust        the model of an earlier study, how far it counts, and how it enters a kernel
//
// The [Posterior] is the model that is shown to people:
//
//	posterior, pool      its fit, with the repeats of a setting as one value
//	kept                 the fits that hold until there is a new result
//	estimate, recommend  its intervals, and the setting that is best under noise
//	sobol, region        its Sobol indices, over a sample of the allowed settings
//	drift, clock         results that move with time
//	signal               whether the settings move them at all
//	explanation          the models that drift and signal compare
package model
