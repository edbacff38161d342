package program

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// A set-up's fingerprint is its commands, its variables, its templates, how its metrics are read, and the
// files that its commands name. This file stores the first four, and conflicts.go compares them. named.go
// lists the files, which the package filewatch looks after.

// The keys of Program.Digests start with these.
const (
	variableKey   = "the variable "
	templateKey   = "the template "
	credentialKey = "the credential in "
)

func isCredentialKey(key string) bool { return strings.HasPrefix(key, credentialKey) }

// digestRounds makes each guess at a secret cost some 30 ms, which a start of tune can afford for each variable.
const digestRounds = 200_000

// slowDigest is PBKDF2 (RFC 8018) with HMAC-SHA-256.
func slowDigest(salt, key, secret string) string {
	digest, _ := pbkdf2.Key(sha256.New, secret, []byte(salt+key), digestRounds, text.DigestBytes) // the sizes are valid
	return fmt.Sprintf("%x", digest)
}

// Stored is the program as a study keeps it: with digests in place of its secrets and its templates.
func (p Program) Stored(params []bayesopt.Spec, salt string) Program {
	stored, hidden := p.public(params)
	stored.Salt = salt
	stored.Digests = slowDigests(salt, hidden.byDigestKey())
	for source, template := range p.texts {
		stored.Digests[templateKey+source] = text.Digest(salt + template.text)
	}
	return stored
}

func (s secrets) byDigestKey() map[string]string {
	keyed := map[string]string{}
	for name, value := range s.constants {
		keyed[variableKey+name] = value
	}
	for where, credentials := range s.credentials {
		keyed[credentialKey+where] = strings.Join(credentials, "\x00")
	}
	return keyed
}

// slowDigests works on all the secrets at once.
func slowDigests(salt string, secrets map[string]string) map[string]string {
	digests := map[string]string{}
	var mu sync.Mutex
	var digesting sync.WaitGroup
	for key, secret := range secrets {
		digesting.Go(func() {
			digest := slowDigest(salt, key, secret)
			mu.Lock()
			defer mu.Unlock()
			digests[key] = digest
		})
	}
	digesting.Wait()
	return digests
}

// Restored turns a stored program into one that can run, with its constants from the environment.
func (p Program) Restored() (Program, error) {
	for _, key := range slices.Sorted(maps.Keys(p.Digests)) {
		if isCredentialKey(key) {
			return p, fmt.Errorf("%s is not stored", key)
		}
	}
	env := map[string]string{}
	maps.Copy(env, p.Env)
	for _, name := range p.Withheld {
		value, set := os.LookupEnv(name)
		if !set {
			return p, fmt.Errorf("the trials ran with the variable %s, whose value is not stored", name)
		}
		env[name] = value
	}
	p.Env = env
	p.Withheld = nil
	err := p.ReadTemplates()
	return p, err
}

// SetupAfter names the set-up of a stored program that follows another. Workers that start together agree on it.
func (p Program) SetupAfter(former string) string {
	parts, _ := json.Marshal(Program{ // it has only text
		Prepare: p.Prepare, Command: p.Command, Verify: p.Verify,
		Env: p.Env, Templates: p.Templates, Bools: p.Bools, Metrics: p.Metrics, Digests: p.Digests,
	})
	return text.Digest(former + string(parts))
}

// ignores reports whether the user has declared that changes to a file or a variable do not matter.
func (p Program) ignores(name string) bool {
	return slices.ContainsFunc(p.IgnoreChanges, func(pattern string) bool {
		return pattern == name || matchesPath(p.path(pattern), p.path(name))
	})
}
