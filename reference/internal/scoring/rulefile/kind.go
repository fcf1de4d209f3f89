package rulefile

// Kind is one of the rule files. T is its schema.
type Kind[T any] struct {
	// Name is the file's name, such as "paths.toml".
	Name string
	// BuiltIn returns a fresh copy of the rules that apply when there is no such file.
	BuiltIn func() T
}

// Load returns the rules in force.
func (k Kind[T]) Load(l Loader) T {
	if rules, customised := k.Customised(l); customised {
		return rules
	}
	return k.BuiltIn()
}

// Customised returns the rules in force, or false if they are the built-in ones.
func (k Kind[T]) Customised(l Loader) (T, bool) {
	file, found := Override[T](l, k.Name)
	if schema, ok := any(&file.Rules).(interface{ Complete() }); ok && found {
		schema.Complete()
	}
	return file.Rules, found
}
