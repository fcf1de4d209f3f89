package journal

// Step is one stage of a call, as the forensic trace names it.
type Step struct{ Stage, Decision, Reason string }

// Rehearse returns a journal that records nothing, and tells observe of each step instead.
func Rehearse(options Options, observe func(Step)) *Journal {
	return &Journal{Options: options, observe: observe}
}
