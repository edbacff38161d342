package history

// A SimplifyPlan is how a search for the fewest changes from the defaults began. It is kept with the trial that the
// search starts from. All further steps follow from it and from the trials, so a search resumes where it was.
type SimplifyPlan struct {
	// Basis is a digest of the definition and of the results that the plan was made from.
	Basis string `json:"basis"`
	// After is the number of the last trial before the search.
	After int `json:"after"`
	// Order names the parameters, from the one that is likeliest to matter on.
	Order []string `json:"order"`
	// Noisy and Exact tell what was known of the objective. With neither, the search finds out.
	Noisy bool `json:"noisy,omitzero"`
	Exact bool `json:"exact,omitzero"`
}
