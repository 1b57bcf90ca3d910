package redact

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
)

// A shape recognises secrets by how they, or the syntax around them, look.
type shape struct {
	// cues are what a match starts with, in lower case and a space apart.
	cues string
	// pattern is matched at the cue. The secrets are its groups or, if it has none, the whole match.
	pattern string
	// accept has the last word on each secret, where a pattern cannot say enough.
	accept func(secret string) bool
}

const (
	// sameCommand skips to a later argument of a shell command.
	sameCommand = `(?:[^\n|;&]|\\\n){0,300}?\s`
	// argument is a shell word, whose quotes stay.
	argument = `(?:'([^'\n]+)'|"([^"\n\\]+)"|([^\s'"\\|;&<>()` + "`" + `]+))`
)

var shapes = []shape{
	{cues: "sk-", pattern: `sk-[\w-]{20,}`, accept: looksRandom}, // OpenAI, Anthropic
	{cues: "ghp_ gho_ ghu_ ghs_ ghr_", pattern: `gh[pousr]_[A-Za-z0-9]{20,}`},
	{cues: "github_pat_", pattern: `github_pat_\w{22,}`, accept: looksRandom},
	{cues: "glpat- glrt- gldt- glptt-", pattern: `gl[a-z]+-[\w-]{20,}`},
	// An AWS secret has no prefix, but is often found right after its key id.
	{cues: "akia asia", pattern: `(A[KS]IA[A-Z0-9]{16})\b(?:[\s,:;"']{1,8}([A-Za-z0-9/+]{40})(?:$|[^\w/+=]))?`},
	{cues: "xox xapp-", pattern: `(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}`}, // Slack
	{cues: "hooks.slack.com", pattern: `hooks\.slack\.com/services/(T\w+/B\w+/\w{16,})`},
	{cues: "aiza ya29. gocspx-", pattern: `AIza[\w-]{30,}|(?:ya29\.|GOCSPX-)[\w-]{20,}`},                     // Google
	{cues: "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", pattern: `(?:[sr]k_[a-z]+|whsec)_[A-Za-z0-9]{16,}`}, // Stripe
	{cues: "npm_ hf_", pattern: `(?:npm|hf)_[A-Za-z0-9]{30,}`},
	{cues: "pypi-", pattern: `pypi-AgE[\w-]{40,}`},
	{cues: "eyj", pattern: `eyJ[\w-]{8,}\.[\w-]{3,}(?:\.[\w-]+)+`}, // JWT
	// A key whose end was cut off is taken for as long as its lines look like base64.
	{cues: "-----begin", pattern: `-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----` +
		`(?:[^"'` + "`" + `]*?-----END [A-Z ]+-----|(?:(?:\s|\\[rn])+[A-Za-z0-9+/=]{16,})+)`},
	{cues: "bearer", pattern: `(?i:bearer) +([\w.~+/-]*[\w~+/-]=*)`, accept: looksRandom},
	{cues: "basic", pattern: `Basic +([A-Za-z0-9+/]{8,}=*)`, accept: encodesLogin},
	{cues: `:// :\/\/`, pattern: `:(?://|\\/\\/)[^\s/:@"']*:([^\s/?"'\\]+)@`, accept: isLiteral},
	{cues: "curl", pattern: `curl\b` + sameCommand + `(?:-u ?|--user[ =])['"]?[^\s:'"]+:([^\s'"\\|;&<>()]+)`, accept: isLiteral},
	{cues: "mysql mariadb", pattern: `(?:mysql(?:dump|admin)?|mariadb) (?:` + sameCommand + `)??-p` + argument, accept: isLiteral},
	{cues: "sshpass", pattern: `sshpass +-p *` + argument, accept: isLiteral},
	{cues: "login", pattern: `login (?:` + sameCommand + `)??-p +` + argument, accept: isLiteral},
}

// longestShape bounds the text that a pattern is tried on. It has room for a key of 8192 bits.
const longestShape = 16 << 10

func (s shape) finder() finder {
	pattern := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + s.pattern + `)`) })
	return func(text string, at int) (secrets []span, next int) {
		if isAlnum(text[at]) && !startsWord(text, at) {
			return nil, at
		}
		match := pattern().FindStringSubmatchIndex(text[at:min(at+longestShape, len(text))])
		if len(match) > 2 {
			match = match[2:]
		}
		for ; len(match) > 0; match = match[2:] {
			if secret := (span{at + match[0], at + match[1]}); match[0] >= 0 && (s.accept == nil || s.accept(text[secret.start:secret.end])) {
				secrets = append(secrets, secret)
			}
		}
		// What a pattern skipped over may hold other secrets.
		if len(secrets) > 0 && secrets[0].start == at {
			return secrets, secrets[0].end
		}
		return secrets, at
	}
}

// looksRandom tells a token from words joined by hyphens or underscores.
func looksRandom(s string) bool {
	if len(s) >= 8 && strings.ContainsAny(s, digits) && s != strings.ToUpper(s) {
		return true
	}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '_' || r == '/' }) {
		if len(word) >= 20 {
			return true
		}
	}
	return false
}

// encodesLogin reports whether s is "user:password" in base64.
func encodesLogin(s string) bool {
	login, err := base64.StdEncoding.DecodeString(s)
	return err == nil && bytes.ContainsRune(login, ':') && !bytes.ContainsFunc(login, func(r rune) bool { return r < ' ' || r > '~' })
}
