package storage

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// IsURL reports whether a location is meant to name a server, and not a file: it is a URL, or has libpq's
// keyword form. A mistyped one counts too, as it must not become the name of a file, with the password in it.
func IsURL(location string) bool {
	return urlLike.MatchString(location) || passwordKeyword.MatchString(location) || keywordForm.MatchString(location)
}

var (
	urlLike         = regexp.MustCompile(`(?i)://|^postgres(ql)?:`)
	passwordKeyword = regexp.MustCompile(`(?i)\b(ssl)?password *=`)
	// keywordForm starts with a keyword=, and one of its keywords is libpq's.
	keywordForm = regexp.MustCompile(`(?s)^\s*(\w+\s*=.*\s)?(` +
		strings.Join(slices.AppendSeq(slices.Clone(driverKeywords), maps.Keys(ownKeywords)), "|") + `)\s*=`)
	strayAt = regexp.MustCompile(`[/?#].*@`)
)

// Public returns a PostgreSQL URL without its password and its query, which may hold one too.
// Unlike [DB.String], it needs no server, and is the same in any environment.
func Public(location string) (string, error) {
	if !hasScheme(location) {
		return "", errors.New("it must start with postgres://")
	}
	if _, err := parseConfig(location); err != nil { // in a malformed one, any part may be the password
		return "", err
	}
	bare, _, _ := strings.Cut(location, "?")
	return userPassword.ReplaceAllString(bare, "$1@"), nil
}

var userPassword = regexp.MustCompile(`(://[^:@]*):[^@]*@`)

// An address is how to reach a server.
type address struct {
	config      *pgx.ConnConfig
	randomOrder bool // of the hosts
}

// connectTimeout applies where connect_timeout is not given.
const connectTimeout = 15 * time.Second

// parseAddress echoes no part of the location: in one that is malformed, any part may be a piece of the password.
func parseAddress(location string) (address, error) {
	config, err := parseConfig(location)
	if err != nil {
		return address{}, err
	}
	given := takeKeywords(config)
	if given["hostaddr"] != "" && !namesHost(location, config) {
		// There is no host name, so the addresses serve as names, for TLS and for the password file.
		config, err = parseConfig(withHost(location, given["hostaddr"]))
		if err != nil {
			return address{}, err
		}
		given = takeKeywords(config)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	err = errors.Join(given.apply(config), pinAddresses(config, given["hostaddr"]))
	return address{config: config, randomOrder: given["load_balance_hosts"] == "random"}, err
}

// namesHost is false for a socket, and for the driver's default on Windows, which is localhost.
func namesHost(location string, config *pgx.ConnConfig) bool {
	if runtime.GOOS == "windows" && config.Host == "localhost" {
		return strings.Contains(location, config.Host) || os.Getenv("PGHOST") != ""
	}
	network, _ := pgconn.NetworkAddress(config.Host, config.Port)
	return network != "unix"
}

func hasScheme(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

func parseConfig(location string) (*pgx.ConnConfig, error) {
	if !hasScheme(location) && !keywordForm.MatchString(location) {
		return nil, errors.New("it must start with postgres://, or have the form host=... dbname=...; " +
			"for SQLite, give the path of a file")
	}
	config, err := pgx.ParseConfig(location)
	if err == nil && !passwordSpills(location, config) {
		return config, nil
	}
	if hasScheme(location) {
		return nil, fmt.Errorf("it is not a valid PostgreSQL URL%s: "+
			"write postgres://user:password@host:port/database, "+
			"with any of @:/?#%% in the name or password percent-encoded, or put the password in PGPASSWORD", flaw(err))
	}
	return nil, fmt.Errorf("it is not a valid PostgreSQL connection string%s: write host=... dbname=... user=..., "+
		"with spaces between them and single quotes around a value that is empty or has spaces; "+
		"for a SQLite file with such a name, give its absolute path", flaw(err))
}

// flaw returns the driver's summary of what is wrong, without the details that quote the location.
func flaw(err error) string {
	e, ok := errors.AsType[*pgconn.ParseConfigError](err)
	if !ok {
		return ""
	}
	bare := *e
	bare.ConnString = ""
	_, summary, _ := strings.Cut(bare.Error(), ": ")
	if end := strings.IndexAny(summary, ":("); end >= 0 {
		summary = summary[:end]
	}
	return " (" + strings.TrimSpace(summary) + ")"
}

// passwordSpills reports whether a slip has put the password into another field, which messages would show.
func passwordSpills(location string, config *pgx.ConnConfig) bool {
	// An @ after the host most likely ends a password whose first part would be taken for the host.
	_, rest, _ := strings.Cut(location, "://")
	if hasScheme(location) && (strings.Count(rest, "@") > 1 || strayAt.MatchString(rest)) {
		return true
	}
	fields := slices.AppendSeq([]string{config.User, config.Database}, maps.Values(config.RuntimeParams))
	for _, attempt := range attempts(config) {
		fields = append(fields, attempt.Host)
	}
	return slices.ContainsFunc(fields, passwordKeyword.MatchString) || hasScheme(config.Database)
}

// withHost overrides a location's host: of two values for a keyword, the later counts.
func withHost(location, host string) string {
	switch {
	case !hasScheme(location):
		return location + " host=" + host
	case strings.Contains(location, "?"):
		return location + "&host=" + url.QueryEscape(host)
	}
	return location + "?host=" + url.QueryEscape(host)
}

// attempts lists the ways to connect, in order. A host has two if it is tried both with and without TLS.
func attempts(config *pgx.ConnConfig) []*pgconn.FallbackConfig {
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	return append([]*pgconn.FallbackConfig{first}, config.Fallbacks...)
}

// pinAddresses gives each host the address that hostaddr lists for it. An empty item leaves its name to be looked up.
func pinAddresses(config *pgx.ConnConfig, hostaddr string) error {
	if hostaddr == "" {
		return nil
	}
	hosts := slices.CompactFunc(attempts(config), func(a, b *pgconn.FallbackConfig) bool {
		return a.Host == b.Host && a.Port == b.Port
	})
	addresses := strings.Split(hostaddr, ",")
	if len(addresses) != len(hosts) {
		return errors.New("hostaddr must have one address for each host")
	}
	pinned := map[string]string{}
	for i, host := range hosts {
		ip := addresses[i]
		if _, err := netip.ParseAddr(ip); err != nil && ip != "" {
			return errors.New("hostaddr must be a numeric IP address")
		}
		if earlier, seen := pinned[host.Host]; seen && earlier != ip {
			return errors.New("hostaddr gives one host two addresses: give each address a name of its own")
		}
		pinned[host.Host] = ip
	}
	config.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		if pinned[host] != "" {
			return []string{pinned[host]}, nil
		}
		return net.DefaultResolver.LookupHost(ctx, host)
	}
	return nil
}
