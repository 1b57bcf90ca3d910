package redact

import (
	"slices"
	"strings"
)

// A secrecy says how surely a name promises a secret.
type secrecy int

const (
	public secrecy = iota
	// ambiguous names, such as "token", often hold a plain word instead.
	ambiguous
	secret
)

// nameCues has a part of every name that is not public.
const nameCues = "pass pwd secret token key credential authorization cookie"

// The endings of names, in lower case and without separators.
var (
	secretEndings = []string{
		"password", "passwd", "passphrase", "passcode", "secret", "token", "secretkeybase",
		"apikey", "secretkey", "privatekey", "accesskey", "accountkey", "authkey", "appkey",
		"signingkey", "encryptionkey", "masterkey", "licensekey", "subscriptionkey", "servicekey",
		"dbpass", "smtppass", "mailpass", "userpass", "adminpass", "redispass", "mysqlpass", "sshpass", "dbpwd", "mysqlpwd",
	}
	ambiguousEndings = []string{"credential", "credentials", "authorization", "cookie", "pwd"}
	// These tokens page through lists or belong to a parser, and later calls are matched by them.
	publicEndings = []string{
		"pagetoken", "nexttoken", "continuationtoken", "paginationtoken", "synctoken", "idempotencytoken", "cancellationtoken",
		"maxtoken", "pertoken", "firsttoken", "lasttoken", "eostoken", "bostoken", "padtoken", "unktoken", "masktoken",
	}
)

func secrecyOf(name string) secrecy {
	folded := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
	endsIn := func(endings []string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(folded, ending) })
	}
	switch {
	case endsIn(publicEndings), name == "PWD", name == "OLDPWD", folded == "etcpasswd":
		return public
	case folded == "token" && name != "TOKEN", endsIn(ambiguousEndings):
		return ambiguous
	case endsIn(secretEndings):
		return secret
	default:
		return public
	}
}
