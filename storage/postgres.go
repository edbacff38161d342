package storage

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

var strayAt = regexp.MustCompile(`[/?#].*@`)

func postgres(ctx context.Context, url string, mode access) (dialect, error) {
	d := dialect{
		name: "URL", readOptions: &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true},
		now: `CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)`, forUpdate: ` FOR UPDATE`,
		lockSchema: `SELECT pg_advisory_xact_lock(1953853029)`, // "tune" in ASCII
		hasTables:  `SELECT count(*) > 0, false FROM pg_tables WHERE tablename = 'tune_format' AND schemaname = current_schema()`,
		transient:  transientInPostgres, explain: func(err error) error { return err },
	}
	// No part of the URL is echoed: in one that is malformed, any part may be a piece of the password.
	scheme, rest, _ := strings.Cut(url, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return d, errors.New("it must start with postgres://; for SQLite, give the path of a file")
	}
	// An @ after the host most likely ends a password whose first part would be taken for the host.
	spills := strings.Count(rest, "@") > 1 || strayAt.MatchString(rest)
	config, err := pgx.ParseConfig(url)
	if err != nil || spills {
		return d, errors.New("it is not a valid PostgreSQL URL: write postgres://user:password@host:port/database, " +
			"with any of @:/?#% in the name or password percent-encoded, or put the password in PGPASSWORD")
	}
	d.name = fmt.Sprintf("postgres://%s@%s/%s", config.User, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database)
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 15 * time.Second
	}
	// Short keep-alives notice a server that has vanished without a word.
	config.DialFunc = (&net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 10 * time.Second, Interval: 5 * time.Second, Count: 3}}).DialContext
	d.reader = stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		// A worker that freezes while it holds a study's lock must not hold up the others for long.
		_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '20s'; SET default_transaction_isolation = 'read committed';
			SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`)
		return err
	}))
	d.reader.SetMaxOpenConns(4)
	if mode != reading {
		d.writer = d.reader
	}
	// A wrong address is refused at once, with no retries.
	if err := d.reader.PingContext(ctx); err != nil {
		if e, ok := errors.AsType[*pgconn.PgError](err); !ok || !transientInPostgres(e) {
			return d, errors.Join(err, d.reader.Close())
		}
	}
	return d, nil
}

func transientInPostgres(err error) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		// A lost connection, a rolled-back transaction, a server that is stopping or starting, one with no
		// free connections, and our own limit on idle transactions.
		for _, code := range []string{"08", "40", "57P", "53300", "25P03"} {
			if strings.HasPrefix(e.Code, code) {
				return true
			}
		}
		return false
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
