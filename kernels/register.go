package kernels

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// ErrUnregistered reports a saved kernel of a user's own whose name has not been given to [Register].
var ErrUnregistered = errors.New("is not registered")

// registry maps a name to its *node.
var registry sync.Map

// Register lets [Parse] read a kernel that [Custom] or [Func] has made. Code cannot be saved, so the saved form has the
// name and the hyperparameters, and the rest comes from the kernel that is registered under that name.
// A covariance with other settings, such as another degree, needs another name.
//
// Register panics if k is of another kind, or if the name is taken by a covariance of another type.
func Register(k Kernel) {
	if k == nil || k.root().custom == nil {
		panic(fmt.Sprintf("kernels: cannot register %v: Register takes what Custom or Func returns", k))
	}
	n := k.root()
	if old := registered(n.name); old != nil && reflect.TypeOf(old.custom) != reflect.TypeOf(n.custom) {
		panic(fmt.Sprintf("kernels: the name %q is registered for both %T and %T", n.name, old.custom, n.custom))
	}
	registry.Store(n.name, n)
}

// registered returns the kernel of that name, or nil.
func registered(name string) *node {
	found, _ := registry.Load(name)
	n, _ := found.(*node)
	return n
}

// exportedFields returns the fields of a Custom's covariance, as encoding/json sees them. They are saved only so that
// checkFields can notice a name that stands for two kernels, so it does no harm that some types have none to give.
func (n *node) exportedFields() map[string]any {
	if !n.hasValuesForCovariance() {
		return nil
	}
	data, err := json.Marshal(withValues(n.custom, Values(n.hypers)))
	var fields map[string]any
	if err != nil || json.Unmarshal(data, &fields) != nil {
		return nil
	}
	return fields
}

// hasValuesForCovariance tells whether the term is a Tunable with as many values as it declares, or has none.
func (n *node) hasValuesForCovariance() bool {
	tunable, ok := n.custom.(Tunable)
	if !ok {
		return n.custom != nil
	}
	return slices.EqualFunc(n.hypers, tunable.Hypers(), func(have, declared Hyper) bool {
		return len(have.Values) > 0 && len(have.Values) == len(declared.Values)
	})
}

// checkFields compares the saved fields of a Custom with those that it has now. A field may have come or gone since.
func (n *node) checkFields(saved map[string]any) error {
	fields := n.exportedFields()
	for _, key := range slices.Sorted(maps.Keys(saved)) {
		if value, ok := fields[key]; ok && !reflect.DeepEqual(value, saved[key]) {
			return fmt.Errorf("it was saved with %s=%v, and is registered with %s=%v", key, saved[key], key, value)
		}
	}
	return nil
}
